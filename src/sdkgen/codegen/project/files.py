"""The files of an SDK that declare no resource, function or type."""

import json
import re
from collections.abc import Callable, Collection
from typing import Any

from sdkgen.codegen.options import Options
from sdkgen.codegen.plan.conversions import foreign_secrets
from sdkgen.codegen.project.declared import DeclaredProject, declare, package_readme, stamped_version
from sdkgen.codegen.project.faults import changed_values, unescaped_literal, upstream_faults
from sdkgen.codegen.rendering import render
from sdkgen.codegen.spelling.literals import double_quoted, quoted
from sdkgen.distribution.paths import PLUGIN_FILE
from sdkgen.distribution.versions import as_built, to_python
from sdkgen.schema.model import Package
from sdkgen.support.errors import Problem
from sdkgen.tree.base import PYPROJECT, SETUP

_GO_JSON_ESCAPES = {ord(character): f"\\u{ord(character):04x}" for character in "&<>\u2028\u2029"}


def project_files(
    package: Package,
    options: Options,
    package_dir: str,
    warnings: list[Problem] | None = None,
    imported: Collection[str] = (),
) -> dict[str, bytes]:
    """The files by path within the project. `imported` names the externals whose SDKs the code imports.

    Where upstream's bytes misbehave, or a value of the schema cannot be declared, `warnings` is added to.
    """
    found = [] if warnings is None else warnings
    dialect = options.dialect
    declared = declare(package, options, package_dir, imported)
    files = {
        f"{package_dir}/_utilities.py": _utilities(package, options, package_dir),
        f"{package_dir}/py.typed": "",
        f"{package_dir}/{PLUGIN_FILE}": _plugin_json(package),
        f"{package_dir}/README.md": package_readme(package),
    }
    files |= packaging_files(declared, package, options, found)
    if dialect.git_files:
        files[".gitignore"] = render("project/gitignore.jinja")
        files[".gitattributes"] = render("project/gitattributes.jinja")
    if warnings is not None:
        warnings += changed_values(package, declared)
        warnings += [] if dialect.mended else upstream_faults(package, dialect, declared, imported)
    return {path: text.encode() for path, text in files.items()}


def packaging_files(
    declared: DeclaredProject, package: Package, options: Options, warnings: list[Problem]
) -> dict[str, str]:
    """The files beside the package that a build reads."""
    dialect, files = options.dialect, {}
    if declared.has_pyproject:
        files[PYPROJECT] = _pyproject(declared)
    if declared.has_setup:
        literal = (
            quoted if dialect.mended else lambda text: unescaped_literal(text, package, dialect, warnings)
        )
        files[SETUP] = _setup(declared, package, options, literal)
    if declared.readme is not None:
        files["README.md"] = declared.readme
    return files


def _utilities(package: Package, options: Options, package_dir: str) -> str:
    parameterization = package.parameterization
    registration = parameterization and {
        "base_name": double_quoted(parameterization.base_name),
        "base_version": double_quoted(parameterization.base_version),
        "download_url": double_quoted(package.plugin_download_url),
        "name": double_quoted(package.name),
        "version": double_quoted(package.version),
        "parameter": double_quoted(parameterization.parameter),
        "extension": parameterization.extension,
    }
    # As a wheel spells it, and as this dialect's project does.
    spellings = (to_python(package.version, each) for each in (None, options.dialect) if package.version)
    return render(
        "project/utilities.py.jinja",
        tool_name=options.tool_name,
        dialect=options.dialect,
        name=double_quoted(package_dir),
        version=double_quoted(package.version),
        python_versions=double_quoted(" ".join(dict.fromkeys(map(as_built, spellings)))),
        download_url=double_quoted(package.plugin_download_url) if package.plugin_download_url else "None",
        fixed_version=double_quoted(package.version) if package.support_pack and package.version else "",
        registration=registration,
        import_name=package_dir,
        foreign_secrets=json.dumps(foreign_secrets(package, options.dialect), ensure_ascii=False),
    )


def _plugin_json(package: Package) -> str:
    plugin: dict[str, Any] = {
        "resource": True,
        "name": package.name,
        "version": stamped_version(package),
        "server": package.plugin_download_url,
    }
    if base := package.parameterization:
        key = "extensionParameterization" if base.extension else "parameterization"
        own = {"name": package.name, "version": package.version, "value": base.parameter}
        plugin |= {"name": base.base_name, "version": base.base_version, key: own}
    present = {key: value for key, value in plugin.items() if value}
    return json.dumps(present, indent=2, ensure_ascii=False).translate(_GO_JSON_ESCAPES) + "\n"


def _pyproject(declared: DeclaredProject) -> str:
    is_bare_key = re.fullmatch(r"[A-Za-z0-9_-]+", declared.name)
    return render(
        "project/pyproject.toml.jinja",
        name=_toml(declared.name),
        key=declared.name if is_bare_key else _toml(declared.name),
        summary=_toml(declared.summary),
        requirements=_toml(declared.requirements),
        keywords=_toml(declared.keywords),
        python_requires=_toml(declared.python_requires),
        version=_toml(declared.version),
        license=_toml(declared.license),
        license_expression=_toml(declared.license_expression),
        has_setup=declared.has_setup,
        homepage=_toml(declared.homepage),
        repository=_toml(declared.repository),
        data_files=_toml(declared.data_files),
    )


def _toml(value: str | tuple[str, ...]) -> str:
    """A TOML string or array, or nothing for an empty one. TOML escapes what JSON does, and DEL."""
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f") if value else ""


def _setup(
    declared: DeclaredProject, package: Package, options: Options, literal: Callable[[str], str]
) -> str:
    def optional(text: str) -> str:
        return literal(text) if text else ""

    return render(
        "project/version_setup.py.jinja" if declared.has_pyproject else "project/setup.py.jinja",
        tool_name=options.tool_name,
        dialect=options.dialect,
        name=literal(declared.name),
        version=double_quoted(declared.version),
        placeholder_readme=double_quoted(placeholder_readme(package)),
        python_requires=literal(declared.python_requires),
        summary=double_quoted(declared.summary) if declared.summary else "",
        keywords=optional(" ".join(declared.keywords)),
        homepage=optional(declared.homepage),
        repository=optional(declared.repository),
        license=optional(declared.license),
        data_files=[literal(path) for path in declared.data_files],
        requirements=[literal(requirement) for requirement in declared.requirements],
    )


def placeholder_readme(package: Package) -> str:
    """The long description that setup.py gives a project with no README."""
    return f"{package.name} Pulumi Package - Development Version"
