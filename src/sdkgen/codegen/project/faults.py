"""Where upstream's packaging files are wrong. Only `--dialect` keeps those bytes."""

from collections.abc import Iterator

from sdkgen.codegen.project.distribution import Distribution, stamped_version
from sdkgen.codegen.project.requirements import EXTENSION_FLOOR, allows_older_pulumi, pulumi_floor
from sdkgen.codegen.spelling.literals import literal_value, quoted, upstream_string
from sdkgen.dialects import Dialect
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


def upstream_faults(package: Package, dialect: Dialect, declared: Distribution) -> list[Problem]:
    return [
        Problem(f"dialect {dialect.release} {fault}", package.origin, _HINT, warning=True)
        for fault in _faults(package, dialect, declared)
    ]


def _faults(package: Package, dialect: Dialect, declared: Distribution) -> Iterator[str]:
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
