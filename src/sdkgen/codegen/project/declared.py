"""What an SDK declares about itself, whether in pyproject.toml, setup.py or a wheel's metadata."""

import re
from collections.abc import Collection
from urllib.parse import urlsplit

from msgspec import Struct

from sdkgen.codegen.options import Options
from sdkgen.codegen.project.requirements import python_requires, requirements, stamps_version
from sdkgen.distribution.paths import PLUGIN_FILE
from sdkgen.distribution.versions import as_built, to_python
from sdkgen.schema.model import Package

UNSTAMPED_VERSION = "0.0.0"


class DeclaredProject(Struct, frozen=True, kw_only=True):
    name: str
    version: str  # the Python form
    summary: str
    keywords: tuple[str, ...]
    homepage: str
    repository: str
    license: str  # any text; empty if there is an expression
    license_expression: str  # SPDX
    python_requires: str
    requirements: tuple[str, ...]
    data_files: tuple[str, ...]  # within the package
    readme: str | None
    has_pyproject: bool
    has_setup: bool


def declare(
    package: Package, options: Options, package_dir: str, imported: Collection[str] = ()
) -> DeclaredProject:
    """`imported` names the externals whose SDKs the code imports."""
    dialect = options.dialect
    stamped = stamped_version(package)
    version = to_python(stamped, dialect) if stamped else UNSTAMPED_VERSION
    data_files = ["py.typed", PLUGIN_FILE]
    if dialect.mended:
        data_files += sorted(
            path for path in options.overlays if not path.endswith(".py") and path not in data_files
        )
    readme = options.readme
    if readme is None and dialect.mended and package.python.pyproject:
        readme = package_readme(package) or f"# {package_dir}\n"
    lines = package.description.splitlines() if dialect.mended else package.description.split("\n")
    return DeclaredProject(
        name=package_dir,
        version=as_built(version) if dialect.true_metadata else version,
        summary=lines[0] if lines else "",
        keywords=package.keywords,
        homepage=_url(package.homepage) if dialect.true_metadata else package.homepage,
        repository=_url(package.repository) if dialect.true_metadata else package.repository,
        license="" if dialect.true_metadata else package.license,
        license_expression=_license_expression(package.license) if dialect.true_metadata else "",
        python_requires=python_requires(package, dialect),
        requirements=requirements(package, dialect, imported),
        data_files=tuple(data_files),
        readme=readme,
        has_pyproject=package.python.pyproject or dialect.true_metadata,
        has_setup=not package.python.pyproject,
    )


def _license_expression(text: str) -> str:
    """SPDX names a licence that is not on its list `LicenseRef-...`."""
    if not text:
        return ""

    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    try:
        return canonicalize_license_expression(text)
    except InvalidLicenseExpression:
        words = re.findall(r"[A-Za-z0-9.]+", text.strip().partition("\n")[0])
        return "-".join(["LicenseRef", *words]) if words else ""


def _url(text: str) -> str:
    """Empty for what setuptools would refuse to build with, such as `git@host:path`."""
    try:
        parts = urlsplit(text)
        if not parts.scheme and not text.startswith(("/", "\\")) and "@" not in text:
            parts = urlsplit("http://" + text)
    except ValueError:
        return ""
    return text if parts.scheme and parts.netloc else ""


def stamped_version(package: Package) -> str:
    """The semantic version, if the schema asks for it to be written into the SDK."""
    return package.version if stamps_version(package) else ""


def package_readme(package: Package) -> str:
    paragraphs = (
        text.removesuffix("\n") + "\n" for text in (package.description, package.attribution) if text
    )
    return package.python.readme or "\n".join(paragraphs)
