"""Lists what differs in the metadata of two packages."""

from collections.abc import Iterator

from packaging.requirements import InvalidRequirement, Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet
from packaging.utils import canonicalize_name
from packaging.version import InvalidVersion, Version

from sdkgen.api.changes import ADDED, REMOVED, PackageChange
from sdkgen.api.surface import Surface
from sdkgen.distribution.metadata import Distribution
from sdkgen.sdk.contents import has_typed_dicts

_PYTHON = "Python version"  # no requirement has a space in its name


def package_changes(old: Surface, new: Surface) -> Iterator[PackageChange]:
    if old.is_pulumi and new.is_pulumi:
        names = old.sdk.package, new.sdk.package
        if all(names) and names[0] != names[1]:
            yield PackageChange(old=names[0], new=names[1], field="name", successor=names[1])
        had, has = has_typed_dicts(old.sdk), has_typed_dicts(new.sdk)
        if {had, has} == {True, False}:
            yield PackageChange(old=None, new=None, field="typed dicts", name=ADDED if has else REMOVED)
    if old.distribution.path and new.distribution.path:
        before, after = _constraints(old.distribution), _constraints(new.distribution)
        for key in sorted({key for key, _ in before.items() ^ after.items()}):
            field = "python" if key == _PYTHON else "requirement"
            yield PackageChange(old=before.get(key), new=after.get(key), field=field, name=key)


def shuts_out(old: str, new: str) -> bool:
    """Whether some version meets the constraint `old` and not `new`."""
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
        try:
            requirement = Requirement(text)
        except InvalidRequirement:
            constraints[text] = ""
            continue
        marker = f"; {requirement.marker}" if requirement.marker else ""
        if "extra ==" not in marker:
            constraints[canonicalize_name(requirement.name) + marker] = str(requirement.specifier)
    return constraints
