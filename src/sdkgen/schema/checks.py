"""Rules that concern a whole package, above all its tokens."""

import re
from collections.abc import Iterator

from sdkgen.dialects import TRAITS
from sdkgen.schema.cycles import check_cycles
from sdkgen.schema.findings import Findings, SchemaPath, Spec
from sdkgen.schema.header import check_module_depth, is_module_path
from sdkgen.schema.metaschema import SECTIONS
from sdkgen.schema.model import Package
from sdkgen.schema.refusals import is_closed_range
from sdkgen.schema.tokens import PROVIDER_PREFIX, schema_module

_RESERVED_PACKAGES = {"pulumi": 172, "input": 243}
_PART = r"[^0-9:\s][a-zA-Z0-9._/-]*"
_TOKEN = rf"[^:]+:({_PART})?:{_PART}"
_USUAL_TOKEN = re.compile(r"[\w-]+:[a-z][\w/]*:[a-zA-Z]\w*", re.ASCII)  # needs no closer look
_TOKEN_HINT = "write package:module:Name with letters, digits, '.', '/' and '_'; no part starts with a digit"


def check_package(package: Package, document: Spec, findings: Findings) -> None:
    if release := _RESERVED_PACKAGES.get(package.name):
        findings.outlawed(("name",), f"the package name {package.name!r} is reserved", release, "rename it")
    if package.support_pack and not package.version:
        message = "a package with 'supportPack' or a parameterization needs a version"
        findings.error(("version",), message, "add 'version', or pass --version")
    if package.provider and any(prop.name == "version" for prop in package.provider.inputs):
        place = ("provider", "inputProperties", "version")
        findings.outlawed(place, "the provider input 'version' is reserved", 232, "rename it")
    if (wanted := package.python.requires.get("pulumi")) is not None and not is_closed_range(wanted):
        message, hint = f"{wanted!r} is not a lower and an upper bound", "write it like '>=3.0.0,<4.0.0'"
        findings.refused(("language", "python", "requires", "pulumi"), message, hint, until=207)
    if package.parameterization and package.parameterization.extension:
        message, hint = "extension packages do not exist yet", "make it a package of its own"
        findings.refused(("extensionParameterization",), message, hint, until=TRAITS["extensions"].since)
    tokens = list(_sound_tokens(package, document, findings))
    if not findings.is_past_limit:  # the work grows with the square of a path's length
        _check_collisions(tokens, findings)
    check_cycles(package.objects, findings)


def _sound_tokens(package: Package, document: Spec, findings: Findings) -> Iterator[tuple[str, str, str]]:
    """Checks every token. Yields the section, token and module of each sound resource and function."""
    owners = {package.name, *(document.get("allowedPackageNames") or ())}
    base = package.parameterization
    for section in SECTIONS:
        for token in document.get(section) or ():
            place = (section, token)
            if not _USUAL_TOKEN.fullmatch(token) and not _is_well_formed(token, place, findings):
                continue
            owner, middle, name = token.split(":")
            check_module_depth(middle + name, place, findings)
            if section == "functions" and token.startswith(PROVIDER_PREFIX):
                if owner not in owners:
                    hint = "list 'pulumi' under 'allowedPackageNames'"
                    findings.refused(place, "the function is a method of the provider", hint, until=160)
                continue
            if base and base.extension and owner in (package.name, base.base_name):
                _check_extension_owner(owner, package.name, base.base_name, owners, place, findings)
            elif owner not in owners and package.name:
                findings.error(place, *_foreign_owner(owner, package.name))
            if name == "pulumi":
                findings.outlawed(place, "the name 'pulumi' is reserved", 172, "rename it")
            elif middle in ("", "index") and name.lower() == "provider":
                findings.error(place, f"the name {name!r} is taken by the package's provider", "rename it")
            if middle.startswith("index/") or section != "types":
                module = schema_module(token, package.module_format)
                if module.startswith("index/"):
                    findings.outlawed(place, f"the module {module!r} lies under 'index'", 231, "move it")
                if section != "types":
                    yield section, token, "" if module == "index" else module


def _foreign_owner(owner: str, name: str) -> tuple[str, str]:
    hint = f"start it with '{name}:', or list {owner!r} under 'allowedPackageNames'"
    return f"the token belongs to the package {owner!r}", hint


def _check_extension_owner(
    owner: str, name: str, base_name: str, owners: set[str], place: SchemaPath, findings: Findings
) -> None:
    """An extension's tokens started with its base provider's name at first, and with its own later."""
    if owner not in owners:
        findings.refused(place, *_foreign_owner(owner, name), since=257, by_default=True)
    elif owner != base_name:
        message = "the token does not start with the base provider's name"
        findings.refused(place, message, f"start it with '{base_name}:'", since=251, until=257)


def _is_well_formed(token: str, place: SchemaPath, findings: Findings) -> bool:
    if not re.fullmatch(_TOKEN, token):
        squeezed = "".join(letter for letter in token if letter.isprintable() and letter != " ")
        if not re.fullmatch(_TOKEN, squeezed):
            findings.error(place, f"{token!r} is not a valid token", _TOKEN_HINT)
            return False
        findings.outlawed(place, "the token has a space or an unprintable character", 246, "remove it")
    _, middle, name = token.split(":")
    if not (is_module_path(middle) and is_module_path(name)):
        findings.error(place, f"{token!r} would lead out of the package", "remove '..' or the leading '/'")
        return False
    if "-" in name and place[0] != "functions":
        findings.warning(place, "upstream allows '-' only in a function's name", "use '_' or camel case")
        findings.refused(place, "only a function's name may have a '-'", "use '_' or camel case")
    return True


def _check_collisions(entries: list[tuple[str, str, str]], findings: Findings) -> None:
    modules: set[str] = set()
    for module in {module.lower() for _, _, module in entries}:
        while module and module not in modules:
            modules.add(module)
            module = module.rpartition("/")[0]
    seen: dict[tuple[str, str], str] = {}
    for section, token, module in entries:
        owner, _, name = token.lower().split(":")
        path = f"{module.lower()}/{name}" if module else name
        if (owner, path) in seen:
            other = seen[owner, path]
            release = 140 if other.lower() == token.lower() else 233
            message = f"{other!r} has the same module and name, but for case"
            findings.outlawed((section, token), message, release, "rename one of them")
        seen[owner, path] = token
        if path in modules:
            findings.outlawed((section, token), f"there is also a module {path!r}", 239, "rename one of them")
