"""Fetches a published release from where pip would, and keeps it.

The cache keeps each file under its digest, and for each request a note of the file that was last picked.
"""

import hashlib
import json
import os
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

from packaging.utils import canonicalize_name, canonicalize_version
from packaging.version import InvalidVersion, Version
from platformdirs import user_cache_path

from sdkgen.sources import REQUIREMENT
from sdkgen.sources.pip_settings import PipSetting, places, read_settings, with_bearing
from sdkgen.support.atomic import replace_file
from sdkgen.support.errors import Problem, SdkgenError

_DIGEST_LENGTH = 32


def cache_folder() -> Path:
    return Path(os.environ.get("SDKGEN_CACHE_DIR") or user_cache_path("sdkgen")) / "wheels"


def download(requirement: str) -> Path:
    """The wheel, or else the sdist, of the newest release that fits `name==version`, `==latest` or a range.

    The default index is not asked twice about one version.
    """
    name, wanted, exact = _parse(requirement)
    settings = read_settings()
    other_places = places(settings)
    # Only the default index is trusted never to change what it has published.
    is_settled = exact is not None and not any(place.may_offer(name) for place in other_places)
    platform = f"{sys.implementation.cache_tag} {sysconfig.get_platform()}"  # stands for the wheel tags
    request = (
        canonicalize_version(exact) if exact else wanted,
        platform,
        with_bearing(settings),
        other_places,
    )
    note = (
        cache_folder() / name / f"{hashlib.sha256(ascii(request).encode()).hexdigest()[:_DIGEST_LENGTH]}.json"
    )
    kept, was_settled = _read_note(note)
    if kept and is_settled and was_settled:
        return kept
    file, is_current = _fetch(name, wanted, settings, kept)
    if is_current:
        place = file.relative_to(note.parent).as_posix()
        replace_file(note, [json.dumps({"wheel": place, "settled": is_settled}).encode()])
    return file


def _parse(requirement: str) -> tuple[str, str, Version | None]:
    """The name, the range (empty for the latest), and the version if the range is just one."""
    if not (found := REQUIREMENT.fullmatch(requirement)):
        hint = "write it as in pulumi-random==4.18.0, pulumi-random==latest or 'pulumi-random<5'"
        raise SdkgenError(Problem("not a package name with a version or a range", requirement, hint))
    name, wanted = canonicalize_name(found["name"]), "".join(found["range"].split())
    with suppress(InvalidVersion):
        return name, wanted, Version(wanted.removeprefix("=="))
    return name, "" if wanted.lower() == "==latest" else wanted, None


def _read_note(note: Path) -> tuple[Path | None, bool]:
    """The file, if it is still there, and whether it can only have come from the default index."""
    with suppress(OSError, ValueError):
        noted = json.loads(note.read_bytes())
        if (file := note.parent / noted["wheel"]).is_file():
            return file, noted["settled"]
    return None, False


def _fetch(name: str, wanted: str, settings: list[PipSetting], kept: Path | None) -> tuple[Path, bool]:
    """The file in the cache, and whether an index offers it now."""
    from logging import getLogger
    from tempfile import TemporaryDirectory

    from sdkgen.sources.index import OutOfReachError, open_index

    def warn(message: str) -> None:
        getLogger("sdkgen").warning(Problem(message, name + (wanted or "==latest"), warning=True))

    with open_index(name, wanted, settings, patient=not kept) as index:
        try:
            offer = index.best_offer()
        except OutOfReachError:
            if not kept:
                raise
            warn(f"no index can be reached now, so this is the {kept.name} that one gave before")
            return kept, False
        for failure in index.failures:
            warn(f"took {offer.filename}, though {failure}")
        if offer.sha256 and (known := _place(name, offer.sha256, offer.filename)).is_file():
            return known, True
        cache_folder().mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=cache_folder(), prefix=".download-") as scratch:
            return _keep(name, index.fetch(offer, Path(scratch))), True


def _place(name: str, sha256: str, filename: str) -> Path:
    return cache_folder() / name / sha256[:_DIGEST_LENGTH] / filename


def _keep(name: str, fetched: Path) -> Path:
    """The file enters the cache whole or not at all, whoever else is fetching it."""
    with fetched.open("rb") as file:
        kept = _place(name, hashlib.file_digest(file, "sha256").hexdigest(), fetched.name)
    kept.parent.mkdir(parents=True, exist_ok=True)
    with suppress(PermissionError):  # on Windows, if it is there already and in use
        fetched.replace(kept)
    return kept
