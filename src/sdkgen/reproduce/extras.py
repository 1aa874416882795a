"""What a wheel or an sdist would install or run, beside the SDK that its schema generates."""

import re
from collections.abc import Iterator

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.distribution.contents import (
    ABSENT,
    absent_from,
    entry_points,
    hazard,
    is_metadata,
)
from sdkgen.distribution.storage import storage_faults
from sdkgen.output.pyproject import dotted
from sdkgen.output.toml_values import BUILD_SYSTEM, read_values
from sdkgen.reproduce.drift import Drift
from sdkgen.reproduce.existing import ExistingSdk
from sdkgen.tree import MODULE_SUFFIXES, Tree
from sdkgen.tree.base import PYPROJECT

_NOT_BUILT = ("tests", "test", "docs", "examples")  # unless they are packages
_INSTALLING_TABLES = (
    *(("project", name) for name in ("scripts", "gui-scripts", "entry-points")),
    ("tool", "setuptools"),
    ("tool", "distutils"),
)
_PLAIN_BUILD_REQUIREMENT = re.compile(r"(?:setuptools|wheel) *(?:[<>=!~][<>=!~\d.,* ]*)?")


def extras(existing: ExistingSdk, sdk: GeneratedSdk) -> list[Drift]:
    """One entry for each path. Hand-written modules in the package, which must be imported to run, pass."""
    tree = existing.tree
    prefix = existing.project_prefix if tree.kind != "wheel" else ""
    found: dict[str, Drift] = {}
    if not existing.is_bare_package or tree.kind == "wheel":
        for path in tree:
            if remark := _extra(path, tree, sdk, prefix):
                found[path] = Drift(path, "extra", remark)
    for entry, path in entry_points(tree).items():
        found.setdefault(path, Drift(path, "extra", f"the entry point {entry}"))
    absent = ((path, ABSENT) for path in absent_from(tree))
    for path, remark in (*storage_faults(tree), *absent, *_build_settings(tree, sdk, prefix)):
        found.setdefault(path, Drift(path, "edited" if path in tree else "extra", remark))
    return [entry._replace(path=entry.path.removeprefix(prefix)) for entry in found.values()]


def _extra(path: str, tree: Tree, sdk: GeneratedSdk, prefix: str) -> str:
    """What the file is, unless it belongs."""
    within, package = path.removeprefix(prefix), f"{prefix}{sdk.package_dir}/"
    in_package = path.startswith(package)
    is_wheel = tree.kind == "wheel"
    if path.startswith(prefix) and within in sdk and (in_package or not is_wheel):
        return ""
    if is_metadata(path, tree, package, prefix) and not (is_wheel and "/" not in path):
        return ""
    top = within.partition("/")[0]
    if not is_wheel and top in _NOT_BUILT and f"{prefix}{top}/__init__.py" not in tree:
        return ""
    if description := hazard(path, tree):
        return description
    if in_package:
        hidden = within.removesuffix("/__init__.py") + ".py"
        return f"imported in place of {hidden}" if hidden in sdk else ""
    if path.endswith(MODULE_SUFFIXES):
        return "a module outside the package"
    if is_wheel:
        return "a file outside the package"
    return "settings for the build" if within == "setup.cfg" else ""


def _build_settings(tree: Tree, sdk: GeneratedSdk, prefix: str) -> Iterator[tuple[str, str]]:
    """The user's keys in an sdist's pyproject.toml are no drift, unless they change what is installed."""
    path = prefix + PYPROJECT
    if tree.kind == "wheel" or path not in tree:
        return
    try:
        found, generated = read_values(tree[path]), read_values(sdk.get(PYPROJECT, b""))
    except ValueError:
        yield path, "is not valid TOML"
        return
    added = [key for key in found if key not in generated]
    # Where setup.py is the project file, these would outrank it.
    keys = [key for key in added if key[:2] in _INSTALLING_TABLES or key == ("project", "dependencies")]
    if not _is_plain_setuptools(found.get(BUILD_SYSTEM, {})):
        keys.append(BUILD_SYSTEM)
    if keys:
        yield path, f"changes what is installed: {', '.join(map(dotted, keys))}"


def _is_plain_setuptools(build_system: object) -> bool:
    if not isinstance(build_system, dict) or not isinstance(build_system.get("requires", []), list):
        return False
    return (
        "backend-path" not in build_system
        and build_system.get("build-backend", "setuptools.build_meta") == "setuptools.build_meta"
        and all(_PLAIN_BUILD_REQUIREMENT.fullmatch(str(line)) for line in build_system.get("requires", []))
    )
