"""What an SDK declares about itself, whether in pyproject.toml, setup.py or a wheel's metadata."""

from msgspec import Struct

from sdkgen.codegen.naming import snake
from sdkgen.codegen.options import Options
from sdkgen.dialects import Dialect
from sdkgen.schema.model import Package
from sdkgen.versions import to_python

UNSTAMPED_VERSION = "0.0.0"
EXTENSION_FLOOR = "3.251.0"  # the first runtime whose `register_package` takes `extension`
_REGISTER_PACKAGE_FLOOR = "3.247.0"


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
        python_requires=package.python.python_requires or ">=3.9",
        requirements=_requirements(package, dialect),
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


def _requirements(package: Package, dialect: Dialect) -> tuple[str, ...]:
    python = package.python
    constraints = {"packaging": ">=24.0"} if dialect.packaging_requirement else {"parver": ">=0.2.1"}
    constraints |= {"semver": ">=2.8.1", "pulumi": f">={_pulumi_floor(package, dialect)},<4.0.0"}
    if dialect.pyproject_dependencies if python.pyproject else dialect.setup_dependencies:
        for dependency in package.dependencies:
            namespace = snake(dependency.namespace) if dependency.namespace else "pulumi"
            constraint = f">={dependency.version}" if dependency.version else ""
            if dependency.version and dialect.mended:
                # `>=` cannot take a local version.
                constraint = ">=" + to_python(dependency.version).partition("+")[0]
            constraints[f"{namespace}_{dependency.name}"] = constraint
    constraints |= python.requires
    if python.input_types != "classes":
        cap = ",<5" if dialect.capped_typing_extensions or not python.pyproject else ""
        constraints["typing-extensions"] = f'>=4.11{cap}; python_version < "3.11"'
    return tuple(name + constraints[name] for name in sorted(constraints))


def _pulumi_floor(package: Package, dialect: Dialect) -> str:
    if not package.parameterization or not dialect.register_package:
        return dialect.pulumi_floor
    return (
        EXTENSION_FLOOR if package.parameterization.extension and dialect.mended else _REGISTER_PACKAGE_FLOOR
    )
