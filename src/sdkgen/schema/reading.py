"""Turns a schema file into a document of dicts, lists and scalars."""

import os
import sys
from io import BytesIO
from pathlib import Path
from typing import Any, BinaryIO

import jiter

from sdkgen.schema.findings import Findings, Spec
from sdkgen.schema.keys import with_head_respelled
from sdkgen.schema.limits import MAX_BYTES
from sdkgen.support.errors import InvalidSchemaError, Problem, SdkgenError

STDIN = "-"
YAML_SUFFIXES = (".yaml", ".yml")
SCHEMA_SUFFIXES = (".json", *YAML_SUFFIXES)

# ELF; Mach-O and its universal form; Windows.
PROGRAM_STARTS = (b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ\x90", b"MZx\0")
_ARCHIVE_STARTS = (b"PK\3\4", b"\x1f\x8b")
_FROM_AN_SDK = "`sdkgen extract` recovers a schema from an SDK"
_BEFORE_JSON = b"\xef\xbb\xbf\xfe\xff\0 \t\r\n"


def origin_of(source: str | Path) -> str:
    """What messages call the file."""
    return "<stdin>" if str(source) == STDIN else str(source)


def read_document(source: str | Path, origin: str = "") -> Spec:
    """The schema in a JSON or YAML file, or on standard input if `source` is `-`."""
    return parse_document(_read_bytes(source), origin or origin_of(source))


def _read_bytes(source: str | Path) -> bytes:
    try:
        if str(source) == STDIN:
            return _read_stream(sys.stdin.buffer, source)
        with open(source, "rb") as file:
            size = os.fstat(file.fileno()).st_size
            _check_size(size, source)
            return file.read() if size else _read_stream(file, source)  # a pipe has no size
    except OSError as error:
        hint = f"name the schema's file; {_FROM_AN_SDK}" if os.path.isdir(source) else ""
        raise SdkgenError(
            Problem(f"cannot read the schema: {error.strerror}", origin_of(source), hint)
        ) from None


def _read_stream(stream: BinaryIO, source: str | Path) -> bytes:
    collected = BytesIO()
    while chunk := stream.read(2**20):
        collected.write(chunk)
        _check_size(collected.tell(), source)
    return collected.getvalue()


def parse_document(data: bytes, origin: str) -> Spec:
    if data.startswith(_ARCHIVE_STARTS):
        raise SdkgenError(Problem("this is an archive, not a schema", origin, _FROM_AN_SDK))
    if data.startswith(PROGRAM_STARTS):
        hint = "it is not run here; save its schema with `pulumi package get-schema`"
        raise SdkgenError(Problem("this is a program, not a schema", origin, hint))
    if _is_json(data, origin):
        document = _parse_json(data, origin)
    else:
        from sdkgen.schema.yaml_reading import parse_yaml

        document = parse_yaml(data, origin)
    if not isinstance(document, dict):
        message = "the file is empty" if document is None else "the file does not hold an object"
        raise InvalidSchemaError(Problem(message, origin, "a schema is an object with at least a 'name'"))
    # The name and version are read before the schema is bound, which is when odd keys are reported.
    return with_head_respelled(document, Findings(origin))


def _is_json(data: bytes, origin: str) -> bool:
    name = origin.lower()
    if name.endswith(SCHEMA_SUFFIXES):
        return not name.endswith(YAML_SUFFIXES)
    return data[:4096].lstrip(_BEFORE_JSON).startswith(b"{")


def _check_size(size: int, source: str | Path) -> None:
    if size > MAX_BYTES:
        message = f"the schema is larger than the limit of {MAX_BYTES >> 20} MiB"
        raise SdkgenError(Problem(message, origin_of(source)))


def _parse_json(data: bytes, origin: str) -> Any:
    try:
        return jiter.from_json(data, allow_inf_nan=False, catch_duplicate_keys=True)
    except ValueError:
        from sdkgen.schema.json_reading import parse_json

        return parse_json(data, origin)
