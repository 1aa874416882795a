"""`slim.json`, in the package of a slim SDK: what it was made from, and what was left out."""

import msgspec
from msgspec import Struct

SLIM_RECORD = "slim.json"


class MadeFrom(Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    version: str
    sha256: str = ""  # of the wheel or sdist; empty for a folder


class SlimRecord(Struct, frozen=True, forbid_unknown_fields=True):
    made_from: MadeFrom
    command: str  # that makes it again
    longest_path: int  # of a module of the release, from the package's folder; none here is longer
    left_out: dict[str, list[str]]  # by module that is still there, the names that it no longer has

    def text(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def read_slim_record(source: bytes) -> SlimRecord | None:
    try:
        return msgspec.json.decode(source, type=SlimRecord)
    except (ValueError, RecursionError):
        return None
