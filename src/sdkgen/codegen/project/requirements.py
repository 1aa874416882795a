"""What an SDK needs installed beside it."""

from typing import TYPE_CHECKING

from sdkgen.codegen.spelling.naming import snake
from sdkgen.dialects import Dialect
from sdkgen.distribution.versions import to_python
from sdkgen.schema.model import Package
from sdkgen.support.errors import Problem, SdkgenError

if TYPE_CHECKING:
    from packaging.requirements import Requirement

EXTENSION_FLOOR = "3.251.0"  # the first runtime whose `register_package` takes `extension`
_REGISTER_PACKAGE_FLOOR = "3.247.0"
_LOWER_BOUNDS = (">=", ">")


def requirements(package: Package, dialect: Dialect) -> tuple[str, ...]:
    python = package.python
    floor = pulumi_floor(package, dialect)
    constraints = {"packaging": ">=24.0"} if dialect.packaging_requirement else {"parver": ">=0.2.1"}
    constraints |= {"semver": ">=2.8.1", "pulumi": f">={floor},<4.0.0"}
    if dialect.pyproject_dependencies if python.pyproject else dialect.setup_dependencies:
        for dependency in package.dependencies:
            namespace = snake(dependency.namespace) if dependency.namespace else "pulumi"
            version = dependency.version
            if version and dialect.mended:
                version = to_python(version).partition("+")[0]  # `>=` takes no local version
            constraints[f"{namespace}_{dependency.name}"] = f">={version}" if version else ""
    for name, constraint in python.requires.items():
        _parsed(package, name)
        constraints[name] = constraint
    if dialect.mended and allows_older_pulumi(package, floor):
        constraints["pulumi"] = _raised_to(floor, package)
    if python.input_types != "classes":
        cap = ",<5" if dialect.capped_typing_extensions or not python.pyproject else ""
        constraints["typing-extensions"] = f'>=4.11{cap}; python_version < "3.11"'
    return tuple(name + constraints[name] for name in sorted(constraints))


def python_requires(package: Package) -> str:
    text = package.python.python_requires
    if not text:
        return ">=3.9"

    from packaging.specifiers import InvalidSpecifier, SpecifierSet

    try:
        SpecifierSet(text)
    except InvalidSpecifier:
        raise _not_a_constraint(text, package, "pythonRequires") from None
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

    from packaging.version import Version

    requirement = _parsed(package, "pulumi")
    return not requirement.url and not any(
        clause.operator in (*_LOWER_BOUNDS, "==", "~=")
        and Version(clause.version.removesuffix(".*")) >= Version(floor)
        for clause in requirement.specifier
    )


def _raised_to(floor: str, package: Package) -> str:
    requirement = _parsed(package, "pulumi")
    kept = [clause for clause in requirement.specifier if clause.operator not in _LOWER_BOUNDS]
    if not all(clause.contains(floor) for clause in kept if clause.operator != "!="):
        message = f"the SDK needs pulumi {floor} or later, which {str(requirement)!r} rules out"
        hint = "widen the range, or give an older --dialect"
        raise SdkgenError(Problem(message, f"{package.origin}#/language/python/requires/pulumi", hint))
    marker = f"; {requirement.marker}" if requirement.marker else ""
    return ",".join([f">={floor}", *sorted(map(str, kept))]) + marker


def _parsed(package: Package, name: str) -> "Requirement":
    from packaging.requirements import InvalidRequirement, Requirement

    constraint = package.python.requires[name]
    try:
        # With the space, a bare `1.0` cannot pass as the end of another distribution's name.
        return Requirement(f"{name} {constraint}")
    except InvalidRequirement:
        raise _not_a_constraint(f"{name} {constraint}", package, "requires") from None


def _not_a_constraint(text: str, package: Package, key: str) -> SdkgenError:
    where = f"{package.origin}#/language/python/{key}"
    return SdkgenError(
        Problem(f"pip would not understand {text!r}", where, "write a range such as '>=1.2,<2'")
    )
