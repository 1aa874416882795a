"""Chooses the SDKs to compare, and the two versions of each."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from packaging.version import Version

from sdkgen.distribution.paths import canonical_name, is_package_on_disk
from sdkgen.sources import is_at_revision, is_requirement, on_disk
from sdkgen.sources.pins import Pin, is_pin_file, read_pins
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import Tree
from sdkgen.upgrading.layout import ProgramHome
from sdkgen.upgrading.sides import SdkVersion

_NAMED_LIKE_AN_SDK = re.compile(r"(?:^|_)pulumi(?:verse)?_")
_PULUMIS_OWN = ("pulumi", "pulumi_policy", "pulumi_esc_sdk")
_SAY_WHICH = "name the version in use with --from, as in --from pulumi-random==4.18.0"


class Chosen(NamedTuple):
    old: SdkVersion
    new: SdkVersion


class Skipped(NamedTuple):
    """An SDK that was not compared."""

    name: str
    reason: str
    needs_attention: bool = False  # it may well change, and sdkgen cannot tell how


class GivenSources:
    """The values of `--from` or of `--to`."""

    def __init__(self, arguments: Sequence[str | Tree], refs: Sequence[str]) -> None:
        self.files = [each for each in arguments if isinstance(each, str) and is_pin_file(each)]
        self.pins = [pin for file in self.files for pin in read_pins(file)]
        self.read = [*(each for each in arguments if isinstance(each, str)), *{pin.file for pin in self.pins}]
        self.sdks: dict[str, SdkVersion] = {}
        for source in arguments:
            if isinstance(source, str) and source in self.files:
                continue
            side = SdkVersion(source, source.origin if isinstance(source, Tree) else source, refs=refs)
            if not side.package:
                hint = "give an SDK, name==version, or a requirements or lock file"
                raise SdkgenError(Problem("not a generated Pulumi SDK", side.told, hint))
            if (other := self.sdks.setdefault(side.package, side)) is not side:
                raise SdkgenError(Problem(f"{other.told} is already given for {side.package}", side.told))


def choose(
    old: GivenSources,
    new: GivenSources,
    homes: Sequence[ProgramHome],
    imported: Collection[str],
    configured: Collection[str],
) -> tuple[list[Chosen], list[Skipped]]:
    """`configured` are import names that only stack settings or the state suggest."""
    if len(old.sdks) == len(new.sdks) == 1 and not (old.files or new.files):
        return [Chosen(*old.sdks.values(), *new.sdks.values())], []  # its name may have changed
    named = [*old.sdks, *new.sdks]
    is_limited = bool(new.sdks and not new.files) or bool(old.sdks and not (old.files or new.files))
    chosen, skipped = [], []
    for package in sorted({*named} if is_limited else {*named, *imported, *configured}):
        match _choose_one(package, old, new, homes, package in imported):
            case Chosen() as pair:
                chosen.append(pair)
            case Skipped() as left:
                skipped.append(left)
    if not chosen and skipped and all(each.needs_attention for each in skipped):
        raise SdkgenError(*(Problem(each.reason, each.name) for each in skipped))
    return chosen, skipped


def _choose_one(
    package: str, old: GivenSources, new: GivenSources, homes: Sequence[ProgramHome], is_imported: bool
) -> Chosen | Skipped | None:
    """None if the package is no SDK."""
    before, after = old.sdks.get(package), new.sdks.get(package)
    given = before or after
    finder = _Finder(package, given.name if given else "", homes)
    if package in _PULUMIS_OWN or not (given or finder.may_be_sdk(old, new)):
        return None
    before = before or (finder.among(old.pins) if old.files else finder.in_use(new.files))
    after = after or finder.among(new.pins)
    if not (given or is_imported or (before and before.source)):
        return None
    name = next((side.name for side in (before, after) if side), canonical_name(package))
    if not before:
        if old.files and after:
            return Skipped(name, f"it is not in {', '.join(old.files)}, so it is new")
        return Skipped(name, f"no version in use was found; {_SAY_WHICH}", True)
    if after and before.pin and after.pin and before.pin.meaning == after.pin.meaning:
        return Skipped(
            name, f"it stays at {before.pin.version}" if before.pin.version else "it does not change"
        )
    if not before.source and before.is_published:
        return Skipped(name, f"{before.told} does not say which version is in use; {_SAY_WHICH}", True)
    if not after and new.files:
        return Skipped(name, f"it is not in {', '.join(new.files)}", is_imported)
    if lacking := next(
        (side for side in (before, after) if side and not (side.source or side.is_published)), None
    ):
        hint = "give the files of both versions with --from and --to"
        return Skipped(name, f"it is neither from an index nor on disk ({lacking.told}); {hint}", True)
    if after and after.source:
        is_same = before.is_published and after.is_published and _version(before) == _version(after)
        return Skipped(name, f"it stays at {before.version}") if is_same else _if_sdks(before, after)
    if not (before.is_published or given):
        return Skipped(name, f"it is not from an index ({before.told}); name its new version with --to", True)
    return _with_the_newest(before)


def _with_the_newest(old: SdkVersion) -> Chosen | Skipped | None:
    new = SdkVersion(f"{old.name}==latest", "the newest release")
    if not (new.package and old.is_published and _version(old) >= _version(new)):
        return _if_sdks(old, new)
    reason = f"there is no newer release than {old.version}"
    if old.pin and old.pin.range:
        reason += f", {old.told}; if an older one is in use, name it with --from"
    return Skipped(old.name, reason)


def _if_sdks(old: SdkVersion, new: SdkVersion) -> Chosen | None:
    return Chosen(old, new) if new.package and old.package else None


def _version(side: SdkVersion) -> Version:
    return Version(side.version or "0")


class _Finder:
    """Looks for one imported package among pins and installed files."""

    def __init__(self, package: str, name: str, homes: Sequence[ProgramHome]) -> None:
        self._package, self._homes = package, homes
        self._names = {name, canonical_name(package)} - {""}
        self._is_named = bool(name)

    def may_be_sdk(self, old: GivenSources, new: GivenSources) -> bool:
        environments = [each for home in self._homes for each in home.environments]
        if installed := next((each for each in environments if each.holds(self._package)), None):
            return bool(installed.sdk_folder(self._package))
        if _NAMED_LIKE_AN_SDK.search(self._package):
            return True
        pins = old.pins + new.pins if old.files else [pin for home in self._homes for pin in home.pins()]
        return any(
            self._is_in(pin.path) if pin.path else pin.needs_pulumi and pin.name in self._names
            for pin in pins
        )

    def among(self, pins: Sequence[Pin]) -> SdkVersion | None:
        pin = self._pin_among(pins)
        return self._side(pin) if pin else None

    def in_use(self, without: Sequence[str]) -> SdkVersion | None:
        """`without` are files that already name the new versions."""
        found = [self.among(home.pins(without)) or self._beside(home) for home in self._homes]
        sides = [side for side in found if side]
        sides = [side for side in sides if side.source] or sides
        wanted = {side.pin.meaning if side.pin else side.source for side in sides}
        if len(wanted) > 1 and len({side.version for side in sides if side.source}) > 1:
            versions = ", ".join(f"{side.version} ({side.told})" for side in sides)
            hint = "give one project's folder at a time, or --from"
            raise SdkgenError(
                Problem(f"the projects use different versions: {versions}", sides[0].name, hint)
            )
        return sides[0] if sides else None

    def _pin_among(self, pins: Sequence[Pin]) -> Pin | None:
        for environment in (each for home in self._homes for each in home.environments):
            if environment.holds(self._package) and (owner := environment.owner_of(self._package)):
                self._names.add(owner.name)
        own = (pin for pin in pins if pin.name in self._names or (pin.path and self._is_in(pin.path)))
        return next(own, None) or (None if self._is_named else self._under_another_name(pins))

    def _under_another_name(self, pins: Sequence[Pin]) -> Pin | None:
        """As `pulumi_acme` in `acme-inc-pulumi-acme`. Only its files can tell."""
        last_word = self._package.rpartition("_")[2]
        alike = (pin for pin in pins if "pulumi" in pin.name and pin.name.endswith(f"-{last_word}"))
        return next(
            (pin for pin in alike if (side := self._side(pin)).source and side.package == self._package), None
        )

    def _is_in(self, path: str) -> bool:
        """Whether a local project or archive holds the package."""
        if path.endswith((".whl", ".zip", ".tar.gz")):
            return any(canonical_name(os.path.basename(path)).startswith(f"{name}-") for name in self._names)
        if is_at_revision(path) and re.search(r":[./]*$", path):  # the project itself, which may be large
            return False
        try:
            return any(is_package_on_disk(Path(on_disk(path), each, self._package)) for each in ("", "src"))
        except SdkgenError:  # it was not committed
            return False

    def _side(self, pin: Pin) -> SdkVersion:
        if pin.path:
            is_project = os.path.isdir(pin.path) and os.path.exists(os.path.join(pin.path, "Pulumi.yaml"))
            installed = self._installed(pin) if os.path.isdir(pin.file) else None
            source = installed or (os.path.join(pin.path, self._package) if is_project else pin.path)
            is_there = installed or self._is_in(pin.path)
            return SdkVersion(source if is_there else "", f"{pin.path}, from {pin.file}", pin)
        if pin.version and (installed := self._installed(pin)):
            return SdkVersion(installed, pin.file, pin)
        if pin.remote or not (pin.version or pin.range):
            return SdkVersion("", pin.file, pin)
        if pin.version:
            return SdkVersion(f"{pin.name}=={pin.version}", pin.file, pin)
        if not is_requirement(source := pin.name + pin.range):
            return SdkVersion("", pin.file, pin)
        return SdkVersion(source, f"the newest that fits {pin.range} in {pin.file}", pin)

    def _installed(self, pin: Pin) -> str | None:
        """A copy that is on disk spares the download."""
        for environment in (each for home in self._homes for each in home.environments):
            folder = environment.sdk_folder(self._package)
            owner = environment.owner_of(self._package) if folder else None
            if owner and owner.meaning == pin.meaning:
                return str(folder)
        return None

    def _beside(self, home: ProgramHome) -> SdkVersion | None:
        """An SDK that lies in the project, where `pulumi package add` puts it or beside the program."""
        folder = next(filter(is_package_on_disk, self._places(home)), None)
        return (
            SdkVersion(str(folder), str(folder), Pin("", str(folder), path=str(folder))) if folder else None
        )

    def _places(self, home: ProgramHome) -> Iterator[Path]:
        for folder in home.folders:
            yield folder / self._package
            yield from sorted(folder.glob(f"sdks/*/{self._package}"))
