"""Where the packaging files are not what the schema means. Only `--dialect` keeps upstream's faults."""

from collections.abc import Collection, Iterator

from sdkgen.codegen.project.declared import DeclaredProject, stamped_version
from sdkgen.codegen.project.requirements import (
    EXTENSION_FLOOR,
    PYTHON_FLOOR,
    allows_older_pulumi,
    allows_older_python,
    imported_sdks,
    pulumi_floor,
)
from sdkgen.codegen.spelling.literals import literal_value, quoted, upstream_string
from sdkgen.dialects import Dialect
from sdkgen.distribution.paths import canonical_name, required_name
from sdkgen.distribution.versions import to_python
from sdkgen.schema.model import ObjectRef, ObjectType, Package
from sdkgen.support.errors import Problem, SdkgenError

_HINT = "leave out --dialect to have this mended"
_FLOOR_WITHOUT_SINGLE_CALLS = "3.165.0"


def unescaped_literal(text: str, package: Package, dialect: Dialect, found: list[Problem]) -> str:
    """`text` between single quotes, as upstream writes it into setup.py."""
    literal = upstream_string(text)
    if literal == quoted(text):
        return literal
    cause = f"dialect {dialect.release} does not escape {text!r} in setup.py"
    value = None if "\0" in text else literal_value(literal)
    if value is None:
        raise SdkgenError(Problem(f"{cause}, which would be broken", package.origin, _HINT))
    if value != text:
        found.append(Problem(f"{cause}, where it reads as {value!r}", package.origin, _HINT, warning=True))
    return literal


def changed_values(package: Package, declared: DeclaredProject) -> Iterator[Problem]:
    """What the schema says in a form that setuptools refuses."""

    def warning(key: str, message: str, hint: str) -> Problem:
        return Problem(message, f"{package.origin}#/{key}", hint, warning=True)

    written = declared.license or declared.license_expression
    if "".join(package.license.lower().split()) != "".join(written.lower().split()):
        outcome = f"says {written!r}" if written else "names none"
        message = f"the licence is no SPDX expression, so the project {outcome}"
        yield warning("license", message, "write one such as 'Apache-2.0' or 'MIT OR MPL-2.0'")
    for key in ("homepage", "repository"):
        if (text := getattr(package, key)) != getattr(declared, key):
            yield warning(key, f"{text!r} is no URL, so the project leaves it out", "start it with https://")


def upstream_faults(
    package: Package, dialect: Dialect, declared: DeclaredProject, imported: Collection[str]
) -> list[Problem]:
    return [
        Problem(f"dialect {dialect.release} {fault}", package.origin, _HINT, warning=True)
        for fault in (
            *_metadata_faults(package, dialect, declared, imported),
            *_faults(package, dialect, declared),
        )
    ]


def _metadata_faults(
    package: Package, dialect: Dialect, declared: DeclaredProject, imported: Collection[str]
) -> Iterator[str]:
    required = set(map(required_name, declared.requirements))
    if missing := [
        name for name in imported_sdks(package, dialect, imported) if canonical_name(name) not in required
    ]:
        yield f"does not require {', '.join(missing)}, which the code imports"
    if allows_older_python(package, dialect):
        yield f"allows Python {declared.python_requires}, though its pulumi needs {PYTHON_FLOOR} or later"
    if not declared.has_pyproject:
        yield "writes no pyproject.toml, which `uv add` needs"
    elif declared.license:
        yield "writes the licence as a table, which setuptools has deprecated"


def _faults(package: Package, dialect: Dialect, declared: DeclaredProject) -> Iterator[str]:
    version = stamped_version(package)
    if version and declared.version != to_python(version):
        yield f"writes version {version} as {declared.version!r}, not {to_python(version)!r}"
    if allows_older_pulumi(package, floor := pulumi_floor(package, dialect)):
        yield f"keeps the schema's range for pulumi, though its code needs {floor} or later"
    if "pulumi" in package.python.requires:
        return
    if package.parameterization and package.parameterization.extension:
        yield f"allows releases of pulumi before {EXTENSION_FLOOR}, which cannot register an extension"
    if dialect.invoke_single and dialect.pulumi_floor == _FLOOR_WITHOUT_SINGLE_CALLS:
        for function in package.functions.values():
            if function.result and not isinstance(function.result, ObjectType | ObjectRef):
                yield f"allows pulumi {dialect.pulumi_floor}, which cannot call {function.token}"
                break
