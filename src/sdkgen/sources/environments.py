"""What is installed in a virtual environment, from its files alone. Its Python is never run."""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from sdkgen.distribution.paths import canonical_name, is_package_on_disk
from sdkgen.sources.pins import Pin, local_path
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
