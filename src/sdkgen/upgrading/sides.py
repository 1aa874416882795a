"""The old or the new version of one SDK: what names it, and its files."""

import os
from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from sdkgen.distribution.paths import canonical_name, package_folder
from sdkgen.distribution.release import release_of
from sdkgen.sdk.detect import detect, package_name
from sdkgen.sources import is_requirement, open_unless_schema
from sdkgen.tree import Tree

if TYPE_CHECKING:
    from sdkgen.sources.pins import Pin


class SdkVersion:
    """Nothing is read or fetched until it is needed."""

    def __init__(
        self, source: str | Tree, told: str, pin: "Pin | None" = None, refs: Sequence[str] = ()
    ) -> None:
        self.source = source  # empty if it cannot be had
        self.told = told  # where it is from, for the report
        self.pin, self.refs = pin, refs

    @cached_property
    def opened(self) -> str | Tree:
        """A schema stays a path."""
        opened = open_unless_schema(self.source)
        return opened if isinstance(opened, Tree) else os.fspath(opened)

    @cached_property
    def tree(self) -> Tree:
        if isinstance(self.opened, Tree):
            return self.opened
        from sdkgen.codegen.generated import GeneratedSdk
        from sdkgen.codegen.options import Options
        from sdkgen.sources.packages import load_package

        return GeneratedSdk(load_package(self.opened, self.refs)[0], Options(), verify=False)

    @cached_property
    def package(self) -> str:
        """Its import name; empty if it is not an SDK."""
        folder = package_folder(self.tree)
        return "" if folder is None else package_name(self.tree, folder)

    @cached_property
    def name(self) -> str:
        """Its distribution's."""
        if self.pin and (self.pin.name or not self.source):
            return self.pin.name or self.pin.path
        return release_of(self.tree).name or canonical_name(self.package)

    @cached_property
    def version(self) -> str:
        if self.pin and self.pin.version and not self.pin.path:
            return self.pin.version
        if (version := release_of(self.tree).version) not in ("", "0.0.0"):
            return version
        detected = detect(self.tree)
        return detected.version if detected else ""

    @property
    def is_published(self) -> bool:
        """Whether its name and version say all about it."""
        if self.pin:
            return not (self.pin.path or self.pin.remote)
        return isinstance(self.source, str) and is_requirement(self.source)
