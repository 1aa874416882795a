"""Fetches a published wheel with pip, so that the user's indexes, proxies and certificates apply.

The cache keeps each wheel under its digest, and for each request a note of the wheel that pip last picked.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from packaging.utils import InvalidName, canonicalize_name, canonicalize_version
from packaging.version import InvalidVersion, Version
from platformdirs import user_cache_path

from sdkgen.sources.pip_settings import places, read_settings
from sdkgen.support import progress
from sdkgen.support.atomic import replace_file
from sdkgen.support.errors import Problem, SdkgenError

_PROGRESS_SECONDS = 0.25
_DIGEST_LENGTH = 32
# Wheels only: to download an sdist, pip runs its build code.
_PIP_DOWNLOAD = (
    *("download", "--no-deps", "--only-binary", ":all:", "--ignore-requires-python"),
    *("--quiet", "--no-input", "--disable-pip-version-check"),
)


class _Pip(NamedTuple):
    command: list[str]
    prefix: Path  # of its environment
    platform: str  # stands for the wheel tags that it takes


def cache_folder() -> Path:
    return Path(os.environ.get("SDKGEN_CACHE_DIR") or user_cache_path("sdkgen")) / "wheels"


def download(requirement: str) -> Path:
    """The wheel that pip picks for `name==version`. pip is not asked twice about its default index."""
    name, version = _parse(requirement)
    pip = _find_pip()
    settings = read_settings(pip.prefix)
    other_places = places(settings)
    # Only the default index is trusted never to change what it has published.
    is_settled = not any(place.may_offer(name) for place in other_places)
    request = ascii((canonicalize_version(version), pip.platform, settings, other_places)).encode()
    note = cache_folder() / name / f"{hashlib.sha256(request).hexdigest()[:_DIGEST_LENGTH]}.json"
    kept, was_settled = _read_note(note)
    if kept and is_settled and was_settled:
        return kept
    cache_folder().mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache_folder(), prefix=".download-") as scratch:
        wheel, errors, log = _run_pip(pip, name, version, Path(scratch), patient=not kept)
        if wheel:
            return _keep(wheel, note, is_settled)
    from logging import getLogger

    from sdkgen.sources.pip_errors import explain, had_nowhere_to_look

    if kept and had_nowhere_to_look(errors, log):
        message = f"pip cannot reach this release now, so this is the {kept.name} that it gave before"
        getLogger("sdkgen").warning(Problem(message, f"{name}=={version}", warning=True))
        return kept
    raise SdkgenError(explain(f"{name}=={version}", version, errors, log, settings))


def _parse(requirement: str) -> tuple[str, Version]:
    name, _, version = requirement.partition("==")
    try:
        return canonicalize_name(name.strip(), validate=True), Version(version)
    except (InvalidName, InvalidVersion):
        hint = "write it as in pulumi-random==4.18.0"
        raise SdkgenError(Problem("not a package name and an exact version", requirement, hint)) from None


def _read_note(note: Path) -> tuple[Path | None, bool]:
    """The wheel, if it is still there, and whether it can only have come from the default index."""
    with suppress(OSError, ValueError):
        noted = json.loads(note.read_bytes())
        if (wheel := note.parent / noted["wheel"]).is_file():
            return wheel, noted["settled"]
    return None, False


def _keep(wheel: Path, note: Path, is_settled: bool) -> Path:
    """The wheel enters the cache whole or not at all, whoever else is fetching it."""
    with wheel.open("rb") as file:
        place = f"{hashlib.file_digest(file, 'sha256').hexdigest()[:_DIGEST_LENGTH]}/{wheel.name}"
    kept = note.parent / place
    kept.parent.mkdir(parents=True, exist_ok=True)
    with suppress(PermissionError):  # on Windows, if it is there already and in use
        wheel.replace(kept)
    replace_file(note, [json.dumps({"wheel": place, "settled": is_settled}).encode()])
    return kept


def _find_pip() -> _Pip:
    if not find_spec("pip") and (program := shutil.which("pip3") or shutil.which("pip")):
        # Some installers make environments without it.
        return _Pip([program], Path(program).parent.parent, os.path.realpath(program))
    # -P: a `pip.py` in the current folder, which may be an unpacked package, must not run.
    platform = f"{sys.implementation.cache_tag} {sysconfig.get_platform()}"
    return _Pip([sys.executable, "-P", "-m", "pip"], Path(sys.prefix), platform)


def _run_pip(
    pip: _Pip, name: str, version: Version, folder: Path, patient: bool
) -> tuple[Path | None, str, str]:
    """The wheel if there is one, what pip printed, and its log."""
    if sys.executable in pip.command and not find_spec("pip"):
        raise SdkgenError(Problem("downloading needs pip", hint="install it, or give the path of a wheel"))
    requirement = f"{name}=={version}"
    printed, log = folder / "printed", folder / "log"
    log.touch()
    command = [*pip.command, *_PIP_DOWNLOAD, "--dest", str(folder), "--log", str(log), requirement]
    command += [] if patient else ["--retries", "1"]
    with (
        printed.open("wb") as output,
        subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=output, stderr=output) as process,
    ):
        while process.poll() is None:
            progress.report(f"Downloading {requirement}", 0, 1)
            with suppress(subprocess.TimeoutExpired):
                process.wait(_PROGRESS_SECONDS)
    progress.report("", 1, 1)
    # pip's configuration may ask for further packages.
    wheels = [
        wheel for wheel in folder.glob("*.whl") if canonicalize_name(wheel.name.partition("-")[0]) == name
    ]
    wheel = wheels[0] if wheels and process.returncode == 0 else None
    return wheel, printed.read_text(errors="replace"), log.read_text("utf-8", "replace")
