"""Lists what differs between two packages as wholes: their metadata, and the ways of their generators."""

import re
from collections.abc import Iterator
from functools import partial

from sdkgen.api.changes import ADDED, REMOVED, PackageChange
from sdkgen.api.results import Place, Side
from sdkgen.api.surface import Surface
from sdkgen.distribution.metadata import Distribution, Plugin, parse_requirement, read_plugin
from sdkgen.distribution.paths import PLUGIN_FILE, canonical_name
from sdkgen.sdk.contents import has_typed_dicts, nestings
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.sdk.utilities import constants

_PYTHON = "Python version"  # no requirement has a space in its name
_PYTHON_KEY = r"requires.python|python_requires"
_DOWNLOAD_KEY = r'def get_plugin_download_url|"server"'
_SIDES: tuple[Side, Side] = ("old", "new")


def package_changes(old: Surface, new: Surface) -> Iterator[PackageChange]:
    if old.is_pulumi and new.is_pulumi:
        names = old.sdk.package, new.sdk.package
        if all(names) and names[0] != names[1]:
            yield PackageChange(old=names[0], new=names[1], field="name", successor=names[1])
        yield from _generator_changes(old, new)
        yield from _download_changes(old, new)
    if old.distribution.path and new.distribution.path:
        before, after = _constraints(old.distribution), _constraints(new.distribution)
        for key in sorted({key for key, _ in before.items() ^ after.items()}):
            field = "python" if key == _PYTHON else "requirement"
            word = _PYTHON_KEY if key == _PYTHON else _spellings_of(key)
            sides = zip(_SIDES, (old, new), (before, after), strict=True)
            places = tuple(
                _place(each, each.distribution.path, word, side) for side, each, has in sides if key in has
            )
            yield PackageChange(old=before.get(key), new=after.get(key), field=field, name=key, places=places)


def _generator_changes(old: Surface, new: Surface) -> Iterator[PackageChange]:
    """What a generator does throughout an SDK is listed once."""
    had, has = has_typed_dicts(old.sdk), has_typed_dicts(new.sdk)
    if had is None or has is None:
        return
    change = partial(PackageChange, old=None, new=None)
    if had != has:
        yield change(field="typed dicts", name=ADDED if has else REMOVED)
    elif has:
        before, after = nestings(old.sdk), nestings(new.sdk)
        lost = (nesting for nesting in before if before[nesting] and not after.get(nesting, True))
        yield from (change(field="nesting", name=nesting) for nesting in lost)
    if old.converts_dicts != new.converts_dicts:
        yield change(field="conversion", name=ADDED if new.converts_dicts else REMOVED)


def _download_changes(old: Surface, new: Surface) -> Iterator[PackageChange]:
    """A program sends the URL in `_utilities.py`, and `pulumi install` takes that in the plugin file."""
    before, after = _download_urls(old), _download_urls(new)
    changed = [file for file in before.keys() & after.keys() if before[file] != after[file]]
    # An old SDK may have it in only one of the two.
    changed = [file for file in changed if before[file] or after[file] not in before.values()]
    if file := min(changed, key=lambda file: (not before[file], file), default=None):
        sides = zip(_SIDES, (old, new), strict=True)
        places = tuple(_place(each, each.sdk.folder + file, _DOWNLOAD_KEY, side) for side, each in sides)
        yield PackageChange(
            old=before[file] or None, new=after[file] or None, field="download", places=places
        )


def _download_urls(surface: Surface) -> dict[str, str]:
    """By file, with the SDK's own version as the engine's placeholder for it."""
    tree, folder = surface.sdk.tree, surface.sdk.folder
    plugin = read_plugin(tree.get(folder + PLUGIN_FILE, b"")) or Plugin()
    urls = {PLUGIN_FILE: plugin.server}
    if folder + UTILITIES_FILE in tree:
        urls[UTILITIES_FILE] = constants(tree[folder + UTILITIES_FILE])[0]
    version = plugin.version or surface.distribution.version
    own_version = re.compile(rf"(?<![\d.]){re.escape(version)}(?!\.?\d)" if version else "(?!)")
    return {file: own_version.sub("${VERSION}", url) for file, url in urls.items()}


def _spellings_of(requirement: str) -> str:
    name = "[-_.]+".join(map(re.escape, requirement.partition(";")[0].split("-")))
    return rf"""(?:Requires-Dist: |["']){name}(?![\w.-])"""


def _place(surface: Surface, path: str, pattern: str, side: Side) -> Place:
    """The first line that matches, or else the first of the file."""
    text = surface.tree.get(path, b"").decode(errors="replace")
    found = re.search(pattern, text, re.IGNORECASE)
    return Place(path, text.count("\n", 0, found.start() if found else 0) + 1, side)


def shuts_out(old: str, new: str) -> bool:
    """Whether some version meets the constraint `old` and not `new`."""
    from packaging.specifiers import InvalidSpecifier, SpecifierSet
    from packaging.version import InvalidVersion, Version

    try:
        before, after = SpecifierSet(old), SpecifierSet(new)
        bounds = [Version(part.version.removesuffix(".*")) for part in (*before, *after)]
    except (InvalidSpecifier, InvalidVersion):
        return True
    # The answer can only change at a bound, or where a `~=` or a `.*` ends.
    probes = {Version("0"), *bounds}
    for release in ((*bound.release, 0, 0, 0) for bound in bounds):
        for length in range(len(release)):
            probes.add(Version(".".join(map(str, (*release[:length], release[length] + 1)))))
    return any(before.contains(probe, True) and not after.contains(probe, True) for probe in probes)


def _constraints(distribution: Distribution) -> dict[str, str]:
    """By name, with the marker if there is one."""
    constraints = {_PYTHON: ",".join(sorted(distribution.python_requires.replace(" ", "").split(",")))}
    for text in distribution.requirements:
        if not (requirement := parse_requirement(text)):
            constraints[text] = ""
            continue
        marker = f"; {requirement.marker}" if requirement.marker else ""
        if "extra ==" not in marker:
            constraints[canonical_name(requirement.name) + marker] = str(requirement.specifier)
    return constraints
