"""Fetches a published wheel with pip, so that the user's indexes, proxies and certificates apply."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
from bisect import bisect
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from packaging.utils import InvalidName, canonicalize_name, canonicalize_version
from packaging.version import InvalidVersion, Version
from platformdirs import user_cache_path

from sdkgen.support import progress
from sdkgen.support.errors import Problem, SdkgenError

_PROGRESS_SECONDS = 0.25
# Wheels only: to download an sdist, pip runs its build code.
_PIP_DOWNLOAD = (
    *("download", "--no-deps", "--only-binary", ":all:", "--ignore-requires-python"),
    *("--quiet", "--no-input", "--disable-pip-version-check"),
)


def cache_folder() -> Path:
    return Path(os.environ.get("SDKGEN_CACHE_DIR") or user_cache_path("sdkgen")) / "wheels"


def download(requirement: str) -> Path:
    """The wheel of `name==version`, from the cache if it has been fetched before."""
    name, version = _parse(requirement)
    folder = cache_folder() / name / canonicalize_version(version)
    if cached := sorted(folder.glob("*.whl")):
        return cached[0]
    cache_folder().mkdir(parents=True, exist_ok=True)
    # The wheel enters the cache whole or not at all, whoever else is fetching it.
    with tempfile.TemporaryDirectory(dir=cache_folder(), prefix=".download-") as scratch:
        wheel = _run_pip(f"{name}=={version}", Path(scratch))
        folder.mkdir(parents=True, exist_ok=True)
        return wheel.replace(folder / wheel.name)


def _parse(requirement: str) -> tuple[str, Version]:
    name, _, version = requirement.partition("==")
    try:
        return canonicalize_name(name.strip(), validate=True), Version(version)
    except (InvalidName, InvalidVersion):
        hint = "write it as in pulumi-random==4.18.0"
        raise SdkgenError(Problem("not a package name and an exact version", requirement, hint)) from None


def _pip() -> list[str]:
    if find_spec("pip"):
        # -P: a `pip.py` in the current folder, which may be an unpacked package, must not run.
        return [sys.executable, "-P", "-m", "pip"]
    if program := shutil.which("pip3") or shutil.which("pip"):  # some installers make environments without it
        return [program]
    raise SdkgenError(Problem("downloading needs pip", hint="install it, or give the path of a wheel"))


def _run_pip(requirement: str, folder: Path) -> Path:
    command = [*_pip(), *_PIP_DOWNLOAD, "--dest", str(folder), requirement]
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log) as pip:
            while pip.poll() is None:
                progress.report(f"Downloading {requirement}", 0, 1)
                with suppress(subprocess.TimeoutExpired):
                    pip.wait(_PROGRESS_SECONDS)
        progress.report("", 1, 1)
        log.seek(0)
        lines = log.read().strip().splitlines() or [f"exit status {pip.returncode}"]
    wheels = list(folder.glob("*.whl"))
    if pip.returncode == 0 and wheels:
        return wheels[0]
    # Only in a warning does pip say that it could not reach the index.
    causes = [line for line in lines if "Retrying" in line or "Could not fetch" in line][:1] + lines[-1:]
    cause = "; ".join(dict.fromkeys(line.removeprefix("ERROR: ") for line in causes))
    advice = _nearest_wheels("\n".join(lines), _parse(requirement)[1]) or "check the name and version"
    hint = f"{advice}; for a release with no wheel, download its sdist and give the file"
    raise SdkgenError(Problem(f"pip could not download a wheel: {cause}", requirement, hint))


def _nearest_wheels(log: str, wanted: Version) -> str:
    """pip lists the versions that have a wheel, in order."""
    listed = re.search(r"from versions: ([^)]*)", log)
    versions = (
        [Version(text) for text in re.findall(r"(?<!\S)[0-9]+(?:\.[0-9]+)*(?=,|$)", listed[1])]
        if listed
        else []
    )
    place = bisect(versions, wanted)
    nearest = versions[max(place - 1, 0) : place + 1]
    return f"the nearest with a wheel: {', '.join(map(str, nearest))}" if nearest else ""
