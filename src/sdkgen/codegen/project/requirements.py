"""What an SDK needs installed beside it."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from sdkgen.codegen.names.upstream import snake
from sdkgen.codegen.plan.modules import Locator
from sdkgen.dialects import Dialect, dialect_for
from sdkgen.distribution.metadata import parse_requirement
from sdkgen.distribution.paths import required_name
from sdkgen.distribution.versions import to_python
from sdkgen.schema.model import Package
from sdkgen.support.errors import Problem, SdkgenError

if TYPE_CHECKING:
    from packaging.requirements import Requirement
    from packaging.specifiers import SpecifierSet

PYTHON_FLOOR = "3.10"  # that of the oldest `pulumi` that the newest dialects allow
EXTENSION_FLOOR = "3.251.0"  # the first runtime whose `register_package` takes `extension`
_REGISTER_PACKAGE_FLOOR = "3.247.0"
_LOWER_BOUNDS = (">=", ">")


def requirements(package: Package, dialect: Dialect, imported: Collection[str] = ()) -> tuple[str, ...]:
    python = package.python
    floor = pulumi_floor(package, dialect)
    constraints = {"semver": ">=2.8.1", "pulumi": f">={floor},<4.0.0"}
    if dialect.true_metadata:
        constraints |= imported_sdks(package, dialect, imported)
    else:  # upstream's `_utilities.py` imports these, and ours does not
        constraints |= {"packaging": ">=24.0"} if dialect.packaging_requirement else {"parver": ">=0.2.1"}

    def require(name: str, constraint: str) -> None:
        for other in list(constraints) if dialect.true_metadata else ():
            if required_name(other) == required_name(name):
                del constraints[other]
        constraints[name] = constraint

    if dialect.pyproject_dependencies if python.pyproject else dialect.setup_dependencies:
        for dependency in package.dependencies:
            name = f"{snake(dependency.namespace) if dependency.namespace else 'pulumi'}_{dependency.name}"
            if dialect.true_metadata and (other := package.externals.get(dependency.name)):
                name = Locator(other, dialect).import_name
            require(name, _at_least(dependency.version, dialect))
    for name, constraint in python.requires.items():
        _parsed(package, name)
        require(name, constraint)
    if dialect.mended and allows_older_pulumi(package, floor):
        own = _parsed(package, "pulumi")
        raised = _raised_to(
            floor, own.specifier, "pulumi", f"{package.origin}#/language/python/requires/pulumi"
        )
        constraints["pulumi"] = raised + (f"; {own.marker}" if own.marker else "")
    if python.input_types != "classes":
        cap = ",<5" if dialect.capped_typing_extensions or not python.pyproject else ""
        constraints["typing-extensions"] = f'>=4.11{cap}; python_version < "3.11"'
    return tuple(name + constraints[name] for name in sorted(constraints))


def imported_sdks(package: Package, dialect: Dialect, imported: Collection[str]) -> dict[str, str]:
    """By name, the constraint on each. One that stamps no version may be installed as 0.0.0, so has none."""
    return {
        Locator(other, dialect).import_name: _at_least(other.version, dialect)
        if stamps_version(other)
        else ""
        for other in map(package.externals.__getitem__, imported)
    }


def stamps_version(package: Package) -> bool:
    return package.support_pack or package.python.respect_schema_version


def _at_least(version: str, dialect: Dialect) -> str:
    if version and dialect.mended:
        version = to_python(version).partition("+")[0]  # `>=` takes no local version
    return f">={version}" if version else ""


def python_requires(package: Package, dialect: Dialect) -> str:
    text = package.python.python_requires
    if not text:
        return f">={PYTHON_FLOOR}" if dialect.true_metadata else ">=3.9"

    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        allowed = SpecifierSet(text)
    except InvalidSpecifier:
        raise _not_a_constraint(text, package, "pythonRequires") from None
    if dialect.true_metadata and _starts_below(PYTHON_FLOOR, allowed):
        return _raised_to(
            PYTHON_FLOOR, allowed, "Python", f"{package.origin}#/language/python/pythonRequires"
        )
    return text


def pulumi_floor(package: Package, dialect: Dialect) -> str:
    """The oldest release of the runtime that the dialect declares for this package."""
    base = package.parameterization
    if not base or not dialect.register_package:
        return dialect.pulumi_floor
    return EXTENSION_FLOOR if base.extension and dialect.mended else _REGISTER_PACKAGE_FLOOR


def allows_older_pulumi(package: Package, floor: str) -> bool:
    """Whether the schema has its own range for `pulumi`, and one that starts below `floor`."""
    if "pulumi" not in package.python.requires:
        return False
    requirement = _parsed(package, "pulumi")
    return not requirement.url and _starts_below(floor, requirement.specifier)


def _starts_below(floor: str, allowed: "SpecifierSet") -> bool:
    from packaging.version import Version

    return not any(
        clause.operator in (*_LOWER_BOUNDS, "==", "~=")
        and Version(clause.version.removesuffix(".*")) >= Version(floor)
        for clause in allowed
    )


def _raised_to(floor: str, allowed: "SpecifierSet", what: str, where: str) -> str:
    kept = [clause for clause in allowed if clause.operator not in _LOWER_BOUNDS]
    if not all(clause.contains(floor) for clause in kept if clause.operator != "!="):
        message = f"the SDK needs {what} {floor} or later, which {str(allowed)!r} rules out"
        raise SdkgenError(Problem(message, where, "widen the range, or give an older --dialect"))
    return ",".join([f">={floor}", *sorted(map(str, kept))])


def allows_older_python(package: Package, dialect: Dialect) -> bool:
    """Whether the SDK claims a Python on which none of the `pulumi` releases that it allows installs."""
    if dialect.pulumi_floor != dialect_for().pulumi_floor or "pulumi" in package.python.requires:
        return False

    from packaging.specifiers import SpecifierSet

    return _starts_below(PYTHON_FLOOR, SpecifierSet(python_requires(package, dialect)))


def _parsed(package: Package, name: str) -> "Requirement":
    # With the space, a bare `1.0` cannot pass as the end of another distribution's name.
    line = f"{name} {package.python.requires[name]}"
    if parsed := parse_requirement(line):
        return parsed
    raise _not_a_constraint(line, package, "requires")


def _not_a_constraint(text: str, package: Package, key: str) -> SdkgenError:
    where = f"{package.origin}#/language/python/{key}"
    return SdkgenError(
        Problem(f"pip would not understand {text!r}", where, "write a range such as '>=1.2,<2'")
    )
