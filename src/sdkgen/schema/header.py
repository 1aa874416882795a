"""Binds what a schema says about the package as a whole."""

import re

from sdkgen.distribution.versions import is_semver
from sdkgen.schema.findings import Findings, SchemaPath, Spec
from sdkgen.schema.limits import MAX_MODULE_DEPTH
from sdkgen.schema.model import Package, Parameterization, PythonOptions
from sdkgen.schema.tokens import compiled_format

_ANY_MODULE = "(.*)"


def bind_header(document: Spec, findings: Findings, version: str | None = None) -> Package:
    """A package with no definitions yet. `version` replaces the schema's."""
    meta = document.get("meta") or {}
    parameterization = _parameterization(document, findings)
    return Package(
        name=document.get("name") or "",
        origin=findings.origin,
        version=version or bind_version(document, findings, ()),
        namespace=document.get("namespace") or "",
        description=document.get("description") or "",
        attribution=document.get("attribution") or "",
        keywords=tuple(keyword for keyword in document.get("keywords") or () if keyword is not None),
        homepage=document.get("homepage") or "",
        repository=document.get("repository") or "",
        license=document.get("license") or "",
        plugin_download_url=document.get("pluginDownloadURL") or "",
        module_format=_module_format(meta.get("moduleFormat") or _ANY_MODULE, findings),
        support_pack=bool(meta.get("supportPack") or parameterization),
        python=_python_options((document.get("language") or {}).get("python"), findings),
        parameterization=parameterization,
        foreign_secrets=document.get("foreignSecrets") or {},
    )


def bind_version(spec: Spec, findings: Findings, place: SchemaPath, *, strict: bool = False) -> str:
    """The `version` of `spec` as semver. Unless `strict`, `v1.10` is taken for `1.10.0`."""
    written = version = spec.get("version") or ""
    if not strict:
        version = version.strip().removeprefix("v")
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", version):
            version += ".0" * (2 - version.count("."))
    if (written or strict) and not is_semver(version):
        hint = "write it like 1.2.3 or 1.2.3-alpha.1"
        findings.error((*place, "version"), f"{written!r} is not a semantic version", hint)
    return version


def _module_format(pattern: str, findings: Findings) -> str:
    try:
        if compiled_format(pattern).groups:
            return pattern
        message = "'moduleFormat' has no group"
    except ValueError as error:
        message = f"'moduleFormat' is not a regular expression: {error}"
    findings.error(("meta", "moduleFormat"), message, "its first group is the module, as in (.*)(?:/[^/]*)")
    return _ANY_MODULE


def _parameterization(document: Spec, findings: Findings) -> Parameterization | None:
    extension = document.get("extensionParameterization") is not None
    key = "extensionParameterization" if extension else "parameterization"
    for other in ("parameterization", "provider") if extension else ():
        if document.get(other):
            findings.error((other,), f"an extension cannot also have {other!r}", "remove one of the two")
    if not (base := (document.get(key) or {}).get("baseProvider")):
        return None
    version = bind_version(base, findings, (key, "baseProvider"), strict=True)
    parameter = "".join((document[key].get("parameter") or "").split())
    return Parameterization(base["name"] or "", version, parameter, extension)


def _python_options(spec: Spec | None, findings: Findings) -> PythonOptions:
    if spec is None:
        return PythonOptions()
    overrides = {
        key: path for key, path in (spec.get("moduleNameOverrides") or {}).items() if path is not None
    }
    for module, path in overrides.items():
        place = ("language", "python", "moduleNameOverrides", module)
        check_module_depth(path, place, findings)
        if not is_module_path(path):
            findings.error(
                place, f"{path!r} is not a module path", "write names joined by '/', such as net/v1"
            )
    check_module_depth(spec.get("packageName") or "", ("language", "python", "packageName"), findings)
    return PythonOptions(
        present=True,
        package_name=spec.get("packageName") or "",
        requires={name: constraint or "" for name, constraint in (spec.get("requires") or {}).items()},
        python_requires=spec.get("pythonRequires") or "",
        readme=spec.get("readme") or "",
        module_overrides=overrides,
        compatibility=spec.get("compatibility") or "",
        input_types=spec.get("inputTypes") or "",
        lift_single_value_method_returns=spec.get("liftSingleValueMethodReturns") or False,
        respect_schema_version=spec.get("respectSchemaVersion") or False,
        pyproject=(spec.get("pyproject") or {}).get("enabled") or False,
    )


def check_module_depth(path: str, place: SchemaPath, findings: Findings) -> None:
    if path.count("/") + path.count(".") >= MAX_MODULE_DEPTH:
        message = f"the module path has more parts than the limit of {MAX_MODULE_DEPTH}"
        findings.past_limit(place, message, "use fewer '/' and '.'")


def is_module_path(path: str) -> bool:
    """False for a path that could lead out of the package."""
    return not (
        path.startswith("/") or "\\" in path or ":" in path or "\0" in path or ".." in path.split("/")
    )
