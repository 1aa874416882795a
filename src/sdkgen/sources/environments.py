"""What is installed in a virtual environment, from its files alone. Its Python is never run."""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sdkgen.distribution.contents import read_record
from sdkgen.distribution.metadata import read_distribution
from sdkgen.distribution.paths import METADATA, canonical_name, is_package_on_disk, required_name
from sdkgen.sources.pins import Pin, local_path
from sdkgen.tree import open_tree
from sdkgen.tree.base import DIST_INFO

_SITE_PACKAGES = ("lib/python*/site-packages", "Lib/site-packages")


class Environment:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._sites = [site for pattern in _SITE_PACKAGES for site in folder.glob(pattern)]

    def __bool__(self) -> bool:
        return bool(self._sites)

    @property
    def pins(self) -> list[Pin]:
        return list(self._installed.values())

    def sdk_folder(self, package: str) -> Path | None:
        """Where the package is installed, if it is an SDK."""
        return next((site / package for site in self._sites if is_package_on_disk(site / package)), None)

    def holds(self, package: str) -> bool:
        return any((site / package).is_dir() for site in self._sites)

    def owner_of(self, package: str) -> Pin | None:
        """The distribution that installed a package."""
        name, start = canonical_name(package), f"\n{package}/".encode()
        for info, pin in sorted(self._installed.items(), key=lambda entry: entry[1].name != name):
            with suppress(OSError):
                if pin.name == name or start in b"\n" + (info / "RECORD").read_bytes():
                    return pin
        return None

    def dependents(self, distribution: str, package: str) -> dict[str, list[Path]]:
        """By name, the Python files of what may build on a package: what requires it, and other SDKs."""
        folders = (folder for site in self._sites for folder in sorted(site.iterdir()))
        found = {
            each.name: list(each.rglob("*.py"))
            for each in folders
            if each.name != package and is_package_on_disk(each)
        }
        for info, pin in self._installed.items():
            if canonical_name(distribution) in _required_by(info):
                root, paths = _files_of(info, pin)
                modules = (path for path in paths if path.endswith(".py") and package not in path.split("/"))
                found[pin.name.replace("-", "_")] = [
                    root / path for path in modules if (root / path).is_file()
                ]
        return found

    @cached_property
    def _installed(self) -> dict[Path, Pin]:
        return {info: self._pin(info) for site in self._sites for info in site.glob(f"*{DIST_INFO}")}

    def _pin(self, info: Path) -> Pin:
        name, _, version = info.stem.rpartition("-")
        pin = Pin(canonical_name(name), str(self.folder), version)
        try:
            origin = json.loads((info / "direct_url.json").read_bytes())
            is_local = origin["url"].startswith("file:")
        except (OSError, ValueError, LookupError, TypeError):
            return pin
        if "dir_info" in origin and is_local:
            return pin._replace(path=local_path(origin["url"], pin.file))
        return pin._replace(remote=origin["url"]) if "vcs_info" in origin else pin


def _required_by(info: Path) -> set[str]:
    with suppress(OSError):
        metadata = {f"{info.name}/{METADATA}": (info / METADATA).read_bytes()}
        return set(map(required_name, read_distribution(metadata).requirements))
    return set()


def _files_of(info: Path, pin: Pin) -> tuple[Path, list[str]]:
    """A folder, and paths in it. Those of an editable install are in its project, and not in its RECORD."""
    if pin.path and Path(pin.path).is_dir():
        return Path(pin.path), list(open_tree(pin.path))
    with suppress(OSError):
        return info.parent, list(read_record((info / "RECORD").read_bytes()))
    return info.parent, []
