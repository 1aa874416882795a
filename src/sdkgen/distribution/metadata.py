"""Reads what an SDK says of itself in `pulumi-plugin.json` and its packaging files."""

import re
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sdkgen.distribution.paths import metadata_paths
from sdkgen.tree.base import PYPROJECT, SETUP

if TYPE_CHECKING:
    from packaging.requirements import Requirement


class Parameters(Struct, frozen=True, forbid_unknown_fields=True):
    name: str = ""
    version: str = ""
    value: str = ""


class Plugin(Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    """A parameterized package gives its base provider's `name` and `version`."""

    resource: bool = False
    name: str = ""
    version: str = ""
    server: str = ""
    parameterization: Parameters | None = None
    extension_parameterization: Parameters | None = None

    @property
    def parameters(self) -> Parameters | None:
        return self.parameterization or self.extension_parameterization


class Distribution(Struct, frozen=True, kw_only=True):
    path: str = ""  # the file that was read; empty if there is none
    name: str = ""
    version: str = ""
    summary: str = ""
    keywords: tuple[str, ...] = ()
    homepage: str = ""
    repository: str = ""
    license: str = ""
    python_requires: str = ""
    requirements: tuple[str, ...] = ()
    version_in_setup: bool = False


def read_plugin(source: bytes) -> Plugin | None:
    """None unless the file holds the known keys and no other."""
    try:
        return msgspec.json.decode(source.decode("utf-8-sig"), type=Plugin)
    except (ValueError, RecursionError):
        return None


def read_distribution(tree: Mapping[str, bytes], folder: str = "") -> Distribution:
    found = read_distributions(tree, folder)
    first = next(found, Distribution())
    if first.version_in_setup and not first.version:
        return replace(first, version=next(found, first).version)
    return first


def read_distributions(tree: Mapping[str, bytes], folder: str = "") -> Iterator[Distribution]:
    """From each that can be read of the project files in `folder` and the built metadata."""
    readers = {
        folder + PYPROJECT: _from_pyproject,
        folder + SETUP: _from_setup,
        **dict.fromkeys(metadata_paths(tree), _from_metadata),
    }
    for path, reader in readers.items():
        if path in tree:
            try:
                fields = reader(tree[path].decode("utf-8-sig", errors="replace"))
                yield msgspec.convert({**fields, "path": path}, Distribution)
            except (ValueError, SyntaxError, LookupError, TypeError, AttributeError, RecursionError):
                continue  # not of a generated shape; an audit reports the file itself


def parse_requirement(line: str) -> "Requirement | None":
    """None if pip would not understand it."""
    from packaging.requirements import InvalidRequirement, Requirement

    try:
        return Requirement(line)
    except (InvalidRequirement, RecursionError):
        return None


def has_malformed_headers(metadata: bytes) -> bool:
    """Whether a requirement follows a line at which Python's parser stops, and another may not."""
    text = re.split(r"\n\r?\n", metadata.decode("utf-8-sig", errors="replace"), maxsplit=1)[0]
    written = re.findall(r"^Requires-Dist\s*:", text, re.MULTILINE | re.IGNORECASE)
    return len(written) > len(_from_metadata(text)["requirements"])


def _from_metadata(text: str) -> dict[str, Any]:
    from email.parser import HeaderParser

    headers = HeaderParser().parsestr(text)
    urls = dict(url.partition(", ")[::2] for url in headers.get_all("Project-URL", []))
    return {
        "name": headers.get("Name", ""),
        "version": headers.get("Version", ""),
        "summary": headers.get("Summary", ""),
        "keywords": [word for word in headers.get("Keywords", "").split(",") if word],
        "homepage": urls.get("Homepage") or headers.get("Home-page", ""),
        "repository": urls.get("Repository", ""),
        "license": headers.get("License-Expression") or headers.get("License", ""),
        "python_requires": headers.get("Requires-Python", ""),
        "requirements": headers.get_all("Requires-Dist", []),
    }


def _from_pyproject(text: str) -> dict[str, Any]:
    import tomllib

    project = tomllib.loads(text)["project"]
    urls, license = project.get("urls", {}), project.get("license", "")
    return {
        "name": project["name"],
        "version": project.get("version", ""),
        "summary": project.get("description", ""),
        "keywords": project.get("keywords", []),
        "homepage": urls.get("Homepage", ""),
        "repository": urls.get("Repository", ""),
        "license": license if isinstance(license, str) else license.get("text", ""),
        "python_requires": project.get("requires-python", ""),
        "requirements": project.get("dependencies", []),
        "version_in_setup": "version" in project.get("dynamic", []),
    }


def _from_setup(text: str) -> dict[str, Any]:
    import ast

    call = next((node.value for node in ast.parse(text).body[::-1] if isinstance(node, ast.Expr)), None)
    if not isinstance(call, ast.Call):
        raise ValueError("no call of setup()")
    literals = ast.Constant, ast.List, ast.Dict
    words = (word for word in call.keywords if word.arg != "cmdclass")  # before 3.80, it names a class
    given = {word.arg: ast.literal_eval(word.value) for word in words if isinstance(word.value, literals)}
    version = re.search(r'^VERSION = "(.*)"', text, re.MULTILINE)
    return {
        "name": given["name"],
        "version": version[1] if version else "",
        "summary": given.get("description", ""),
        "keywords": given.get("keywords", "").split(),
        "homepage": given.get("url", ""),
        "repository": given.get("project_urls", {}).get("Repository", ""),
        "license": given.get("license", ""),
        "python_requires": given.get("python_requires", ""),
        "requirements": given.get("install_requires", []),
        "version_in_setup": True,
    }


def project_fields(declared: Distribution) -> list[str]:
    """What a generated setup.py declares, by the names that these have in pyproject.toml."""
    optional = {
        "description": declared.summary,
        "keywords": declared.keywords,
        "license": declared.license,
        "urls": declared.homepage or declared.repository,
    }
    return ["version", "readme", "requires-python", "dependencies", *filter(optional.get, optional)]
