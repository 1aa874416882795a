"""What a schema says of the package as a whole."""

import re
from collections import Counter

from sdkgen.codegen.names.upstream import default_package_name
from sdkgen.codegen.options import Options
from sdkgen.codegen.project.declared import declare
from sdkgen.dialects import Dialect
from sdkgen.recover.type_specs import Spec
from sdkgen.schema.model import Package, Parameterization, PythonOptions
from sdkgen.schema.tokens import PROVIDER_PREFIX
from sdkgen.sdk.declarations import SdkResource
from sdkgen.sdk.detect import Detected
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.sdk.utilities import constants
from sdkgen.tree import Tree

_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_-]*")
_REQUIREMENT = re.compile(r"([A-Za-z0-9][\w.-]*)(.*)", re.DOTALL)


def package_name(detected: Detected, provider: SdkResource | None = None) -> str:
    plugin = detected.plugin
    tokens = [provider.token, provider.declared_token] if provider else []
    names = [(plugin.parameters or plugin).name, *(token.removeprefix(PROVIDER_PREFIX) for token in tokens)]
    names = [name for name in names if _NAME.fullmatch(name)]
    from_folder = detected.package.partition("_")[2].replace("_", "-")
    if _NAME.fullmatch(from_folder) and (from_folder in names or not names):
        names.append(from_folder)  # breaks a tie between two names, one of which was edited
    return Counter(names).most_common(1)[0][0] if names else "unknown"


def identity(name: str, detected: Detected) -> tuple[Spec, Spec]:
    """The top-level keys and those of `language.python` that decide the Python name and version."""
    document: Spec = {"name": name, "version": detected.semantic_version}
    namespace = detected.package.removesuffix("_" + name.replace("-", "_"))
    if namespace not in (detected.package, "pulumi") and re.fullmatch(r"[a-z]+(_[a-z]+)*", namespace):
        document["namespace"] = namespace.replace("_", "-")
    is_default = detected.package in ("", default_package_name(name, ""))
    python: Spec = {} if is_default else {"packageName": detected.package}
    return document, python | {"respectSchemaVersion": detected.distribution.version not in ("", "0.0.0")}


def header(name: str, tree: Tree, detected: Detected, dialect: Dialect, has_dicts: bool) -> tuple[Spec, Spec]:
    """The top-level keys, and those of `language.python`. Some values are empty."""
    plugin, declared = detected.plugin, detected.distribution
    document, python = identity(name, detected)
    download_url, fixed_version = constants(tree.get(detected.folder + UTILITIES_FILE, b""))
    document |= {
        "description": declared.summary,
        "keywords": list(declared.keywords),
        "homepage": declared.homepage,
        "repository": declared.repository,
        "license": declared.license,
        "pluginDownloadURL": plugin.server if plugin.name else download_url,
        "meta": {"supportPack": True} if fixed_version and document["version"] else {},
    }
    parameterization = None
    if parameters := plugin.parameters:
        is_extension = plugin.parameterization is None
        parameterization = Parameterization(plugin.name, plugin.version, parameters.value, is_extension)
        document["extensionParameterization" if is_extension else "parameterization"] = {
            "baseProvider": {"name": plugin.name, "version": plugin.version},
            "parameter": parameters.value,
        }
    readme = tree.get(detected.folder + "README.md", b"").decode(errors="replace")
    pyproject = not declared.version_in_setup
    input_types = "classes-and-dicts" if has_dicts else "classes"
    options = PythonOptions(pyproject=pyproject, input_types=input_types)
    bare_package = Package(name=name, python=options, parameterization=parameterization)
    defaults = declare(bare_package, Options(dialect=dialect), name)
    python |= {
        "inputTypes": input_types,
        "pyproject": {"enabled": True} if pyproject else {},
        "respectSchemaVersion": bool(plugin.version),
        "pythonRequires": declared.python_requires * (declared.python_requires != defaults.python_requires),
        "requires": _requires(declared.requirements, defaults.requirements),
        "readme": readme * (readme != declared.summary + "\n"),
    }
    return document, python


def _requires(requirements: tuple[str, ...], defaults: tuple[str, ...]) -> dict[str, str]:
    def terms(requirement: str) -> frozenset[str]:
        """Building a wheel reorders the constraints."""
        return frozenset(re.findall(r"[<>=!~]*[^\s<>=!~,;]+", requirement))

    implied = set(map(terms, defaults))
    parts = (_REQUIREMENT.fullmatch(line) for line in requirements if terms(line) not in implied)
    return {match[1]: _lower_bound_first(match[2]) for match in parts if match}


def _lower_bound_first(constraint: str) -> str:
    """As schemas write it, and as older releases demand for `pulumi`."""
    return re.sub(r"^(<[^,;]+),(>=[^,;]+)$", r"\2,\1", constraint)
