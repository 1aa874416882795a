"""Resolves references within a package and into others. Of those, only what is reached gets bound."""

import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeAlias

from msgspec.structs import replace

from sdkgen.schema.definitions import DefinitionBinder
from sdkgen.schema.findings import Findings, SchemaPath, Spec
from sdkgen.schema.header import bind_header
from sdkgen.schema.metaschema import SECTIONS, one_entry
from sdkgen.schema.model import (
    EnumRef,
    EnumType,
    Function,
    ObjectRef,
    ObjectType,
    Package,
    Primitive,
    Resource,
    ResourceRef,
    TypeRef,
)
from sdkgen.schema.references import ParsedRef, parse_doc_reference, parse_reference
from sdkgen.schema.tokens import PROVIDER_PREFIX
from sdkgen.schema.values import SCALAR_TYPES
from sdkgen.schema.well_formed import well_formed

_DOC_REFERENCE = r"\{\{%\s*ref\s+(\S+?)\s*%\}\}"
_CODE = r"(?s)(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)"
_REFERENCE_HINT = (
    "write #/types/TOKEN, #/resources/TOKEN or #/provider, after /NAME/vVERSION/schema.json if external"
)


class ReferencedSchema(NamedTuple):
    """Another package's schema. Its `types`, `resources` and `functions` may be any `Mapping`, so lazy."""

    document: Spec
    origin: str
    is_stand_in: bool = False  # it has only the names that are referred to
    shows_secrets: bool = True  # an SDK does, for the fields of its types, only in sdkgen's default dialect


Resolver: TypeAlias = Callable[[str, str], ReferencedSchema | None]  # takes a name and the version wanted


class PackageScope:
    """The definitions of one package."""

    def __init__(self, document: Spec, header: Package, findings: Findings, others: "OtherPackages") -> None:
        self.header = header
        self.findings = findings
        self.binder = DefinitionBinder(self, findings)
        self.objects: dict[str, ObjectType] = {}
        self.enums: dict[str, EnumType] = {}
        self.uses: set[str] = set()  # names of other packages
        self.provider_token = PROVIDER_PREFIX + header.name
        self._document = document
        self._others = others
        self._dangling: dict[str, TypeRef] = {}

    def close(self) -> None:
        """Lets go of the document. The command line runs without the collector, so a cycle would keep it."""
        del self.binder, self._others

    def section(self, name: str) -> Mapping[str, Any]:
        entries = self._document.get(name)
        return entries if isinstance(entries, (dict, Mapping)) else {}  # `dict` is the quicker test

    def entry(self, section: str, token: str) -> Spec | None:
        if section == "resources" and token == self.provider_token:
            return dict(self.section("provider"))
        return self.section(section).get(token)

    def bind_type(self, token: str, spec: Spec) -> None:
        if spec.get("type") == "object":
            self.objects[token] = self.binder.object_type(token, spec, ("types", token))
        else:
            self.enums[token] = self.binder.enum_type(token, spec, ("types", token))

    def resolve(self, text: str, spec: Spec, place: SchemaPath) -> TypeRef | None:
        """The type that the `$ref` of `spec` names; None, with an error, if there is none."""
        where = (*place, "$ref")
        if not (reference := parse_reference(text)):
            built_in = text.startswith("pulumi.json")
            hint = (
                "the built-ins are pulumi.json#/Any, /Json, /Asset and /Archive"
                if built_in
                else _REFERENCE_HINT
            )
            self.findings.error(where, f"{text!r} is not a valid reference", hint)
            return None
        if not (scope := self._scope_of(reference, where, required=True)):
            return None
        section, token = reference.section, reference.token
        package = "" if scope is self else reference.package
        if token == scope.provider_token and section == "resources":
            self.findings.warning(where, "this way to name a provider is deprecated", "write #/provider")
        if section == "provider":
            section, token = "resources", scope.provider_token
        entry = scope.entry(section, token)
        if entry is None:
            return self._undefined(scope, section, token, spec, place)
        if section == "resources":
            return ResourceRef(token, package)
        kind = entry.get("type")
        return EnumRef(token, kind, package) if kind in SCALAR_TYPES else ObjectRef(token, package)

    def check_text(self, text: str, place: SchemaPath) -> None:
        """Warns of each `{{% ref %}}` outside code that names nothing."""
        if not re.search(_DOC_REFERENCE, text):
            return
        for target in re.findall(_DOC_REFERENCE, re.sub(_CODE, "", text)):
            reference = parse_doc_reference(target)
            scope = reference and self._scope_of(reference, place, required=False)
            found = reference and scope and scope.entry(reference.section, reference.token)
            if reference and reference.property:
                for step in (*reference.group.split("/"), reference.property):
                    found = found.get(step) if found else None
            if found is None:
                hint = "correct it, writing '/' in a token as %2F"
                self.findings.outlawed(place, f"the reference {target!r} names nothing", 247, hint)

    def _scope_of(self, reference: ParsedRef, place: SchemaPath, *, required: bool) -> "PackageScope | None":
        name, version = reference.package, reference.version
        if not name or (name == self.header.name and self._is_version(version)):
            return self
        if scope := self._others.scope(name, version, self.findings, place, required=required):
            self.uses.add(name)
        return scope

    def _is_version(self, version: str) -> bool:
        return not self._document.get("version") or version in (
            self.header.version,
            self._document["version"].removeprefix("v"),
        )

    def _undefined(
        self, scope: "PackageScope", section: str, token: str, spec: Spec, place: SchemaPath
    ) -> TypeRef | None:
        where = (*place, "$ref")
        if scope.findings.is_malformed((section, token)) or scope.findings.is_malformed((section,)):
            return None
        message = f"{section.removesuffix('s')} {token!r} is not defined"
        if scope is not self:
            hint = self.findings.suggest(token, scope.section(section), "give --ref the version that has it")
            self.findings.error(where, f"{message} in {scope.findings.origin}", hint)
            return None
        if section == "resources":
            hint = self.findings.suggest(token, self.section(section), "define it under 'resources'")
            self.findings.error(where, message, hint)
            return None
        if token not in self._dangling:  # the first use decides for all
            kind: Any = spec.get("type") or "any"
            hint = self.findings.suggest(token, self.section(section), "define it under 'types'")
            if spec.get("type") and kind not in SCALAR_TYPES:
                self.findings.error(where, message, hint)
                return None
            self.findings.warning(where, f"{message}, so it stands for {kind}", hint)
            self._dangling[token] = Primitive(kind, dangling=True)
        return self._dangling[token]


class _ReferencedScope(PackageScope):
    """Checks and binds an entry when it is first asked for."""

    def __init__(self, schema: ReferencedSchema, others: "OtherPackages") -> None:
        findings = Findings(schema.origin)
        body = {
            key: schema.document[key]
            for key in (*SECTIONS, "provider")
            if schema.document.get(key) is not None
        }
        # The empty stand-ins show up a second `types` that is spelt in another case.
        head = well_formed(schema.document | {key: {} for key in body}, findings)
        head = {key: value for key, value in head.items() if key not in body}
        super().__init__(head | body, bind_header(head, findings), findings, others)
        self._is_whole = isinstance(body.get("types"), dict) and not schema.is_stand_in
        self._reached: dict[tuple[str, str], Spec | None] = {}

    def entry(self, section: str, token: str) -> Spec | None:
        if (section, token) not in self._reached:
            part = one_entry(section, token, super().entry(section, token))
            spec = self._reached[section, token] = well_formed(part, self.findings)[section][token]
            if section == "types" and spec is not None:
                self._others.unbound.append((self, token, spec))
            elif section == "resources":
                self.entry("types", token)  # a type with the same token changes the name of the args class
        return self._reached[section, token]

    def package(self) -> Package:
        """Resources and functions are only named: nothing that refers to them looks inside."""

        def reached(name: str) -> list[tuple[str, Spec]]:
            found = {token: spec for (section, token), spec in self._reached.items() if section == name}
            return sorted((token, spec) for token, spec in found.items() if spec is not None)

        return replace(
            self.header,
            provider=Resource(self.provider_token),
            objects=dict(sorted(self.objects.items())),
            enums=dict(sorted(self.enums.items())),
            resources={
                token: Resource(
                    token, component=bool(spec.get("isComponent")), overlay=bool(spec.get("isOverlay"))
                )
                for token, spec in reached("resources")
                if token != self.provider_token
            },
            functions={token: Function(token) for token, _ in reached("functions")},
            externals={},
            document=self._document if self._is_whole else None,
        )


class OtherPackages:
    """The packages that one schema refers to, directly or through each other."""

    def __init__(self, resolve: Resolver | None, findings: Findings) -> None:
        self.unbound: list[tuple[PackageScope, str, Spec]] = []
        self._resolve = resolve
        self._findings = findings
        self._scopes: dict[str, _ReferencedScope | None] = {}
        self._reported: set[tuple[str, str]] = set()

    def scope(
        self, name: str, version: str, findings: Findings, place: SchemaPath, *, required: bool
    ) -> PackageScope | None:
        if name not in self._scopes:
            schema = self._resolve(name, version) if self._resolve else None
            self._scopes[name] = _ReferencedScope(schema, self) if schema else None
        scope = self._scopes[name]
        if (name, version) in self._reported or not (scope or required):
            return scope
        self._reported.add((name, version))
        if not scope:
            hint = (
                f"give its schema or SDK with --ref, such as --ref pulumi-{name}=={version}; "
                "with --fetch-refs, generate, check, validate and diff download that themselves"
            )
            findings.error(
                place, f"the package {name!r}, version {version}, is needed and was not given", hint
            )
        elif version and scope.header.version not in ("", version):
            message = f"{name} {version} is wanted, but {scope.findings.origin} is {scope.header.version}"
            findings.warning(place, message, "give --ref that version if the types differ")
        return scope

    def finish(self) -> dict[str, Package]:
        """Binds all that was reached, and all that this reaches in turn."""
        while self.unbound:
            scope, token, spec = self.unbound.pop()
            scope.bind_type(token, spec)
        scopes = {name: scope for name, scope in sorted(self._scopes.items()) if scope}
        packages = {name: scope.package() for name, scope in scopes.items()}
        for name, found in scopes.items():
            packages[name].externals.update({used: packages[used] for used in sorted(found.uses)})
            self._findings.problems += [problem for problem in found.findings.problems if not problem.warning]
            self._findings.is_past_limit |= found.findings.is_past_limit
            found.close()
        return packages
