"""Turns what `sdk` read in a generated module into declarations."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from sdkgen.api.declarations import COMPONENT, Declaration, Kind, Member, Role, literal, pack
from sdkgen.api.types import classes_in, output_levels, spelled
from sdkgen.sdk import declarations as scanned
from sdkgen.sdk.model import SdkModule
from sdkgen.sdk.shape import OUTPUT_FORM_SUFFIX, OUTPUTS
from sdkgen.sdk.syntax.annotations import class_names, parse_annotation
from sdkgen.sdk.syntax.literals import Scalar, unescape
from sdkgen.sdk.type_names import locate, names_from_root

RETURN_VALUE = "return"  # the one output of a function whose result is not an object

_NATURES = {"custom": "a custom resource", "component": COMPONENT, "provider": "a provider"}


class ModuleReader:
    def __init__(self, imports: list[str], module: SdkModule, package: str, in_outline: bool = False) -> None:
        """`imports` are the module's `Declarations.imports`.

        `in_outline` leaves out the members of resources and functions, but for their names.
        """
        self._in_outline = in_outline
        self._module, folder = module.name, module.package
        self._folder = f"{package}.{folder}" if package and folder else package or folder
        self._sdk, self._package, self._path = module.sdk, package, folder.replace(".", "/")
        self._from_root = names_from_root(imports)
        self._types: dict[str, tuple[str, int]] = {}

    def declarations(self, module: scanned.Declarations) -> Iterator[Declaration]:
        classes = {found.name: found for found in module.classes}
        for resource in module.resources:
            yield self._resource(resource, classes)
            results = {result.name: result for result in resource.results}
            for method in resource.methods:
                yield self._function(method, Kind.METHOD, f"{self._folder}.{resource.name}", results)
        for function in module.functions:
            yield self._function(function, Kind.FUNCTION, self._folder, classes)
        if not module.resources and not module.functions:
            yield from map(self._object_type, module.classes)
        yield from map(self._enum, module.enums)
        if module.config:
            yield Declaration(
                Kind.CONFIG, self._folder, self._module, pack({Role.SETTING: self._members(module.config)})
            )

    def outline(self, found: scanned.TypeOutline) -> Declaration:
        if found.role == "enum":
            return Declaration(Kind.ENUM, self._own(found.name), self._module, b"", nature=found.base)
        is_output = found.role == "output"
        kind = Kind.OUTPUT_TYPE if is_output else Kind.INPUT_TYPE
        return Declaration(
            kind, self._own(found.name, is_output), self._module, b"", self._named_in(found.annotations)
        )

    def _resource(
        self, resource: scanned.SdkResource, classes: dict[str, scanned.ObjectClass]
    ) -> Declaration:
        inputs, lookups = (
            _members_of(classes, resource.args_class),
            _members_of(classes, resource.state_class),
        )
        # A `get` argument is mostly an input or output as well, and then only its name can change on its own.
        known = {found.name for found in (*inputs, *resource.outputs)}
        only_lookups = [found for found in lookups if found.name not in known]
        members = (*inputs, *resource.outputs, *only_lookups)
        return Declaration(
            Kind.RESOURCE,
            f"{self._folder}.{resource.name}",
            self._module,
            b"" if self._in_outline else self._of_resource(resource, inputs, lookups, only_lookups),
            self._references(members),
            self._references(lookups),
            token=resource.token,
            args_class=resource.args_class,
            aliases=tuple(sorted(filter(None, resource.aliases))),
            deprecation=_text(resource.deprecation),
            nature=_NATURES[resource.kind],
            replace_on_changes=tuple(sorted(resource.replace_on_changes)),
            packed_names=_packed_names(members, known.intersection([found.name for found in lookups])),
        )

    def _of_resource(
        self,
        resource: scanned.SdkResource,
        inputs: scanned.SdkMembers,
        lookups: scanned.SdkMembers,
        only_lookups: list[scanned.SdkMember],
    ) -> bytes:
        secret_outputs = {
            found.name for found in resource.outputs if found.wire_name in resource.secret_outputs
        }
        members = {
            Role.INPUT: self._members(inputs, _with_keywords(resource.secret_inputs)),
            Role.OUTPUT: self._members(resource.outputs, secret_outputs),
            Role.LOOKUP: {found.name: Member(found.name) for found in lookups} | self._members(only_lookups),
        }
        for name in _with_keywords(resource.json_inputs) & members[Role.INPUT].keys():
            members[Role.INPUT][name] = replace(members[Role.INPUT][name], as_json=True)
        return pack(members)

    def _function(
        self, function: scanned.SdkFunction, kind: Kind, owner: str, classes: dict[str, scanned.ObjectClass]
    ) -> Declaration:
        outputs = _members_of(classes, function.result_class)
        if (function.lifted or not function.result_class) and "None" not in function.returns.split("[")[-1]:
            outputs = (scanned.SdkMember(RETURN_VALUE, "", function.returns, True),)
        forms = {
            function.name: function.has_plain_form,
            function.name + OUTPUT_FORM_SUFFIX: function.has_output_form,
        }
        is_function = kind is Kind.FUNCTION
        members = (*function.parameters, *outputs)
        return Declaration(
            kind,
            f"{owner}.{function.name}",
            self._module,
            b"" if self._in_outline else self._of_function(function, outputs, is_function),
            self._references(members),
            token=function.token,
            deprecation=_text(function.deprecation),
            positional=tuple(parameter.name for parameter in function.parameters if is_function),
            forms=tuple(name for name, exists in forms.items() if exists),
            result_class=f"{owner}.{function.result_class}" if function.result_class else "",
            packed_names=_packed_names(members),
        )

    def _of_function(
        self, function: scanned.SdkFunction, outputs: scanned.SdkMembers, is_function: bool
    ) -> bytes:
        inputs = self._members(function.parameters, unwrapped=is_function)
        if is_function and not function.has_output_form:  # only that form says which are required
            inputs = {name: replace(member, required=None) for name, member in inputs.items()}
        return pack({Role.INPUT: inputs, Role.OUTPUT: self._members(outputs)})

    def _object_type(self, found: scanned.ObjectClass) -> Declaration:
        kind, role = (
            (Kind.INPUT_TYPE, Role.INPUT) if found.role == "input" else (Kind.OUTPUT_TYPE, Role.OUTPUT)
        )
        name = self._own(found.name, role is Role.OUTPUT)
        members = pack({role: self._members(found.members, is_read=role is Role.OUTPUT)})
        return Declaration(kind, name, self._module, members, self._references(found.members))

    def _enum(self, enum: scanned.Enum) -> Declaration:
        members = {member.name: Member(member.name, value=literal(member.value)) for member in enum.members}
        name = f"{self._folder}.{enum.name}"
        return Declaration(Kind.ENUM, name, self._module, pack({Role.ENUM_MEMBER: members}), nature=enum.base)

    def _members(
        self,
        members: Iterable[scanned.SdkMember],
        secret: Container[str] = (),
        unwrapped: bool = False,
        is_read: bool = False,
    ) -> dict[str, Member]:
        result = {}
        for member in members:
            type_, levels = self._types.get(member.annotation) or self._type(member.annotation)
            result[member.name] = Member(
                member.name,
                member.wire_name,
                type_,
                member.required and (is_read or member.default is None),
                0 if unwrapped else levels,
                member.deprecation and _text(member.deprecation),
                "" if member.default is None else _literal(member.default),
                member.environment,
                "" if member.const is None else _literal(member.const),
                member.secret or member.name in secret,
            )
        return result

    def _references(self, members: Iterable[scanned.SdkMember]) -> tuple[str, ...]:
        return self._named_in([member.annotation for member in members if "'" in member.annotation])

    def _named_in(self, annotations: Sequence[str]) -> tuple[str, ...]:
        if not annotations:
            return ()
        return tuple(sorted({self._public(name) for text in annotations for name in class_names(text)}))

    def _type(self, annotation: str) -> tuple[str, int]:
        written = classes_in(annotation)
        names = written and tuple(map(self._public, written))
        found = self._types[annotation] = _spelled(annotation, names)
        return found

    def _own(self, name: str, is_output: bool = False) -> str:
        """The dotted name of a type in this module's folder."""
        return f"{self._folder}.{OUTPUTS}.{name}" if is_output else f"{self._folder}.{name}"

    def _public(self, spelling: str) -> str:
        module, _, name = spelling.rpartition(".")
        if module in ("", OUTPUTS) and spelling not in self._from_root:
            return self._own(name, bool(module))
        folder = "" if spelling in self._from_root else self._path
        return locate(spelling, folder, self._sdk.package, self._sdk.top_folders).public(self._package)


@lru_cache(maxsize=1 << 14)
def _spelled(annotation: str, public_names: tuple[str, ...]) -> tuple[str, int]:
    """The `type` and `output_levels` of a member. Most annotations occur twice."""
    node, names = parse_annotation(annotation), dict(zip(classes_in(annotation), public_names, strict=True))
    return spelled(node, names.__getitem__), output_levels(node)


def _packed_names(members: Iterable[scanned.SdkMember], more: Iterable[str] = ()) -> str:
    names = {member.name if member.const is None else _literal(member.const) for member in members}
    return "\n".join(sorted(names.union(more)))


def _with_keywords(parameters: tuple[str, ...]) -> set[str]:
    """A constructor's parameter may have an underscore more than its member."""
    return {*parameters, *(name.removesuffix("_") for name in parameters)}


def _members_of(classes: dict[str, scanned.ObjectClass], name: str) -> scanned.SdkMembers:
    return classes[name].members if name in classes else ()


def _text(spelling: str) -> str:
    return (
        unescape(spelling).encode(errors="backslashreplace").decode()
    )  # an escape can spell a lone surrogate


def _literal(value: Scalar) -> str:
    return literal(unescape(value) if isinstance(value, str) else value)
