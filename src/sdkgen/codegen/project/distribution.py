"""What an SDK declares about itself, whether in pyproject.toml, setup.py or a wheel's metadata."""

from msgspec import Struct

from sdkgen.codegen.options import Options
from sdkgen.codegen.project.requirements import python_requires, requirements
from sdkgen.distribution.versions import to_python
from sdkgen.schema.model import Package

UNSTAMPED_VERSION = "0.0.0"


class Distribution(Struct, frozen=True, kw_only=True):
    name: str
    version: str  # the Python form
    summary: str
    keywords: tuple[str, ...]
    homepage: str
    repository: str
    license: str
    python_requires: str
    requirements: tuple[str, ...]
    data_files: tuple[str, ...]  # within the package
    readme: str | None


def distribution(package: Package, options: Options, package_dir: str) -> Distribution:
    dialect = options.dialect
    stamped = stamped_version(package)
    data_files = ["py.typed", "pulumi-plugin.json"]
    if dialect.mended:
        data_files += sorted(
            path for path in options.overlays if not path.endswith(".py") and path not in data_files
        )
    readme = options.readme
    if readme is None and dialect.mended and package.python.pyproject:
        readme = package_readme(package) or f"# {package_dir}\n"
    lines = package.description.splitlines() if dialect.mended else package.description.split("\n")
    return Distribution(
        name=package_dir,
        version=to_python(stamped, dialect) if stamped else UNSTAMPED_VERSION,
        summary=lines[0] if lines else "",
        keywords=package.keywords,
        homepage=package.homepage,
        repository=package.repository,
        license=package.license,
        python_requires=python_requires(package),
        requirements=requirements(package, dialect),
        data_files=tuple(data_files),
        readme=readme,
    )


def stamped_version(package: Package) -> str:
    """The semantic version, if the schema asks for it to be written into the SDK."""
    return package.version if package.support_pack or package.python.respect_schema_version else ""


def package_readme(package: Package) -> str:
    paragraphs = (
        text.removesuffix("\n") + "\n" for text in (package.description, package.attribution) if text
    )
    return package.python.readme or "\n".join(paragraphs)
