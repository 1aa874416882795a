"""References to other packages. Python records their class names, and not their tokens."""

import re
import sys
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, Protocol, runtime_checkable

from sdkgen.codegen.names.upstream import token_name, unreserved
from sdkgen.distribution.paths import canonical_name, required_name
from sdkgen.distribution.versions import is_semver
from sdkgen.recover.tokens import PLAIN_FORMAT, python_folder
from sdkgen.recover.type_specs import ClassShape, Spec, objects_in
from sdkgen.schema.references import ParsedRef, parse_reference
from sdkgen.schema.scopes import ReferencedSchema, Resolver
from sdkgen.schema.tokens import schema_module
from sdkgen.sdk.shape import ARGS_SUFFIX, PROVIDER_CLASS
from sdkgen.sdk.signs import ForeignSign
from sdkgen.sdk.type_names import TypeName
from sdkgen.support.errors import Problem

GUESSED_KEY = "guessedTokens"  # of an extracted schema: the names of the packages that had no `--ref`

_UNKNOWN = "0.0.0"  # as a version
_PACKAGE_NAME = re.compile(r"[A-Za-z][A-Za-z0-9_]*")
_NO_SDKS = sys.stdlib_module_names | {"packaging", "parver", "pulumi", "semver", "typing_extensions"}


def may_be_sdk(import_name: str) -> bool:
    return bool(_PACKAGE_NAME.fullmatch(import_name)) and import_name not in _NO_SDKS


@runtime_checkable
class FindsTokens(Protocol):
    """A section of a schema that is read on demand, and would be costly to search."""

    def token_of(self, folder: str, name: str) -> str | None: ...


@runtime_checkable
class FindsImports(Protocol):
    """A resolver that also finds a package by its `packageName`, which need not resemble its name."""

    def by_package_name(self) -> dict[str, ReferencedSchema]: ...


class Externals:
    """Looks tokens up in the packages given with `--ref`. For any other package it builds a stand-in."""

    def __init__(
        self, resolve: Resolver | None, requirements: tuple[str, ...], signs: set[ForeignSign]
    ) -> None:
        self._resolve = resolve
        self._requirements = requirements
        self._signs = signs
        self._documents: dict[str, Spec | None] = {}  # by import name
        self._indexes: dict[tuple[str, str], dict[tuple[str, str], str]] = {}
        self.stand_ins: dict[str, Spec] = {}  # by package name
        self.guessed_requirements: list[str] = []  # for those, as `name==version`
        self.guessed_imports: list[str] = []  # and by import name
        self.warnings: list[Problem] = []

    def resolver(self, name: str, version: str) -> ReferencedSchema | None:
        """Finds what the recovered schema refers to, stand-ins included."""
        if name in self.stand_ins:
            return ReferencedSchema(self.stand_ins[name], f"a stand-in for {name}", is_stand_in=True)
        return self._resolve(name, version) if self._resolve else None

    def reference(self, name: TypeName, side: ClassShape, is_object: bool) -> str | None:
        """The `$ref` for a class of another package; None if no generator would import a package so named."""
        document = self._document(name.package) if may_be_sdk(name.package) else None
        if not document:
            return None
        if name.name == PROVIDER_CLASS and not name.folder:
            fragment: str | None = "provider"
        elif document["name"] in self.stand_ins:
            fragment = self._add_to_stand_in(document, name, side, is_object)
        else:
            fragment = self._find(document, name, is_object)
        return fragment and _reference_to(document, self._required_version(name.package), fragment)

    def looked_up(self, guess: ParsedRef) -> str | None:
        """The `$ref` for the class that a stand-in's token stood for."""
        schema = self._resolve(guess.package, guess.version) if self._resolve else None
        if not schema:
            schema = {_guessed_names(name)[1]: found for name, found in self._renamed.items()}.get(
                guess.package
            )
        if not schema:
            return None
        fragment: str | None = guess.section
        if guess.token.count(":") == 2:
            folder = python_folder(schema_module(guess.token, PLAIN_FORMAT))
            name = TypeName(guess.package, folder, guess.section == "types", token_name(guess.token))
            fragment = self._find(schema.document, name, is_object=False)
        return fragment and _reference_to(schema.document, guess.version, fragment)

    @cached_property
    def _renamed(self) -> dict[str, ReferencedSchema]:
        return self._resolve.by_package_name() if isinstance(self._resolve, FindsImports) else {}

    def _document(self, import_name: str) -> Spec | None:
        if import_name not in self._documents:
            version = self._required_version(import_name)
            found = (self._resolve(name, version) for name in _schema_names(import_name) if self._resolve)
            if schema := next(filter(None, found), None) or self._renamed.get(import_name):
                self._documents[import_name] = schema.document
            elif "_" in import_name or canonical_name(import_name) in map(required_name, self._requirements):
                self._documents[import_name] = self._stand_in(import_name, version)
            else:  # one word is an SDK's name only by `packageName`, and sdkgen then requires that SDK
                self._documents[import_name] = None
        return self._documents[import_name]

    def _required_version(self, import_name: str) -> str:
        pattern = re.escape(import_name).replace("_", "[-_.]") + r"\b(?![-_.]).*>= *([0-9.]+)"
        found = (re.match(pattern, line, re.IGNORECASE) for line in self._requirements)
        return next((match[1] for match in found if match and is_semver(match[1])), _UNKNOWN)

    def _stand_in(self, import_name: str, version: str) -> Spec:
        namespace, name = _guessed_names(import_name)
        python = {"packageName": import_name, "moduleNameOverrides": {}}
        document: Spec = {"name": name, "version": version, "types": {}, "resources": {}}
        document["language"] = {"python": python}
        if (import_name, "compatibility") in self._signs:
            python["compatibility"] = "tfbridge20"
        if (import_name, "dicts") in self._signs:
            python["inputTypes"] = "classes-and-dicts"
        if namespace != "pulumi":
            document["namespace"] = namespace
        self.stand_ins[name] = document
        requirement = f"{import_name.replace('_', '-')}=={version if version != _UNKNOWN else 'VERSION'}"
        self.guessed_requirements.append(requirement)
        self.guessed_imports.append(import_name)
        return document

    def _add_to_stand_in(self, document: Spec, name: TypeName, side: ClassShape, is_object: bool) -> str:
        python = document["language"]["python"]
        module, stem = name.folder or "index", name.name
        if python_folder(module) != name.folder:
            python["moduleNameOverrides"][module] = name.folder
        if not name.is_output and stem.endswith(ARGS_SUFFIX):
            stem, is_object = stem.removesuffix(ARGS_SUFFIX), True
            if side != "wrapped":
                python["compatibility"] = "tfbridge20"
        section = "types" if is_object or name.is_output else "resources"
        token = f"{document['name']}:{module}:{stem}"
        document[section][token] = {"type": "object"}
        return f"{section}/{_in_reference(token)}"

    def _find(self, document: Spec, name: TypeName, is_object: bool) -> str | None:
        wanted = [("types", name.name)]
        if not name.is_output and not is_object:
            wanted.insert(0, ("resources", name.name))
        if not name.is_output and name.name.endswith(ARGS_SUFFIX):
            wanted.insert(0, ("types", name.name.removesuffix(ARGS_SUFFIX)))
        for section, stem in wanted:
            entries = document.get(section)
            if isinstance(entries, FindsTokens):
                token = entries.token_of(name.folder, stem)
            else:
                token = self._index(document, section).get((name.folder, stem))
            if token:
                return f"{section}/{_in_reference(token)}"
        # Another version of the package may lack the class. Only this name is needed of it.
        where = f"{name.package}.{name.folder.replace('/', '.')}".rstrip(".")
        hint = "give --ref the version that the SDK was generated with"
        self.warnings.append(Problem(f"the package given for {where} has no {name.name}", "", hint, True))
        return None

    def _index(self, document: Spec, section: str) -> dict[tuple[str, str], str]:
        key = document["name"], section
        if key not in self._indexes:
            module_format = _at(document, "meta", "moduleFormat") or PLAIN_FORMAT
            overrides = _at(document, "language", "python", "moduleNameOverrides") or {}
            index = self._indexes[key] = {}
            for token in _at(document, section) or ():
                if token.count(":") == 2:
                    module = schema_module(token, module_format)
                    folder = overrides.get(module) or python_folder(module)
                    index[folder, token_name(token)] = index[folder, unreserved(token_name(token))] = token
        return self._indexes[key]


def _guessed_names(import_name: str) -> tuple[str, str]:
    """The namespace and the name of a stand-in."""
    namespace, name = import_name.split("_", 1) if "_" in import_name else ("pulumi", import_name)
    return namespace, name.replace("_", "-")


def _schema_names(import_name: str) -> Iterator[str]:
    """`pulumi_docker_build` may be `docker-build`, and any leading words may be a namespace."""
    words = import_name.split("_")
    for start in range(1, len(words)):
        yield from dict.fromkeys(("-".join(words[start:]), "_".join(words[start:])))


def _at(document: Any, *keys: str) -> Any:
    for key in keys:
        document = document.get(key) if isinstance(document, Mapping) else None
    return document


def _reference_to(document: Spec, default_version: str, fragment: str) -> str:
    version = str(document.get("version") or default_version).removeprefix("v")
    return f"/{document['name']}/v{version}/schema.json#/{fragment}"


def _in_reference(token: str) -> str:
    return token.replace("/", "%2F")


def look_up_guesses(document: Spec, resolve: Resolver) -> None:
    """Replaces each token that `extract` had to guess with the one that gives that class, if it is found."""
    guessed = document.get(GUESSED_KEY)
    externals = Externals(resolve, (), set())
    for node in objects_in(document) if isinstance(guessed, list) else ():
        text = node.get("$ref")
        reference = parse_reference(text) if isinstance(text, str) and text.startswith("/") else None
        if reference and reference.package in (guessed or ()):
            node["$ref"] = externals.looked_up(reference) or text
