"""Gives every class of an SDK its token, and resolves the names in annotations to them."""

from collections import Counter
from typing import Literal, NamedTuple

from sdkgen.dialects import Dialect
from sdkgen.recover.externals import Externals
from sdkgen.recover.inventory import Inventory, ScannedResource, Subpackage
from sdkgen.recover.object_types import JoinedType, ObjectTypes
from sdkgen.recover.tokens import LOWER_CASE, TOKEN, Tokens, Unrecorded
from sdkgen.recover.type_specs import ANY, ClassShape, Spec, local_reference
from sdkgen.sdk.declarations import Enum
from sdkgen.sdk.shape import ARGS_SUFFIX, CONFIG, PROVIDER_CLASS
from sdkgen.sdk.type_names import TypeName

PROVIDER_REFERENCE = "#/provider"

_AFTER_ASCII = "\u2022"  # what old generators append to a wrapped type's token before sorting


class Referent(NamedTuple):
    """What a `$ref` leads to."""

    kind: Literal["object", "enum", "resource", "external"]
    folder: str  # for another package's class, its import name
    name: str


class _UnrecordedEnum:
    def __init__(self, name: str) -> None:
        self.name, self.token, self.rank = name, "", 0


class Names:
    def __init__(
        self,
        inventory: Inventory,
        tokens: Tokens,
        objects: ObjectTypes,
        externals: Externals,
        dialect: Dialect,
    ) -> None:
        self._tokens, self._objects, self._externals = tokens, objects, externals
        self._folders, self._mended = inventory.folders, dialect.mended
        self.targets: dict[str, Referent] = {PROVIDER_REFERENCE: Referent("resource", "", PROVIDER_CLASS)}
        self.enums: dict[tuple[str, str], tuple[str, Enum]] = {}  # by folder and name
        self.resources: dict[tuple[str, str], str] = {}
        self.missing: dict[str, Spec] = {}  # types that are named and have no class
        self._missing_references: dict[Referent, str] = {}
        self._type_tokens: set[str] = set()
        for folder in inventory.folders.values():
            self._name_types(folder, "" if dialect.token_order else _AFTER_ASCII)
            for file in folder.resources:
                if file.resource.kind != "provider":
                    self._name_resource(folder.path, file)

    def reference(self, dotted: str, folder: str, side: ClassShape, is_object: bool) -> Spec:
        name = self._objects.locate(dotted, folder)
        if name.name == PROVIDER_CLASS and name.package == "pulumi_" + self._tokens.package.replace("-", "_"):
            name = name._replace(package="")
        if dotted == "pulumi.Resource":  # a hand-written resource, in a mended SDK
            return {"$ref": self._missing(TypeName("", "", False, "Resource"), "resources")}
        if not name.package:
            return {"$ref": self._local(name, side)}
        if reference := self._externals.reference(name, side, is_object):
            self.targets[reference] = Referent("external", name.package, name.name)
            return {"$ref": reference}
        return ANY

    def unused_type_token(self, folder: str, name: str) -> str:
        rank = 0
        while (token := self._tokens.make_up(folder, name, rank)) in self._type_tokens:
            rank += 1
        self._type_tokens.add(token)
        return self._tokens.use(token, folder)

    def _local(self, name: TypeName, side: ClassShape) -> str:
        key = name.folder, name.name
        # One name can be a resource and the bare class of a type. Only a function's inputs mean the class.
        may_be_class = name.is_output or (
            side != "output" and (side == "bare" or name.name.rstrip("_").endswith(ARGS_SUFFIX))
        )
        if may_be_class and (type_ := self._objects.of_class(name, side)):
            return local_reference("types", type_.token)
        if name.is_output and (type_ := self._objects.named_like(name)):
            return local_reference("types", type_.token)  # its class was taken out of `outputs.py`
        if not name.is_output:
            if key in self.enums:
                return local_reference("types", self.enums[key][0])
            if key in self.resources and not (side == "bare" and self._objects.named_like(name)):
                return local_reference("resources", self.resources[key])
            if side != "output" and (type_ := self._objects.named_like(name)):
                return local_reference("types", type_.token)
            if ("", name.name) in self.resources:
                return local_reference("resources", self.resources["", name.name])
            if name.name == PROVIDER_CLASS:
                return PROVIDER_REFERENCE
        is_object = name.is_output or name.name.endswith(ARGS_SUFFIX) or side == "bare"
        return self._missing(name, "types" if is_object else "resources")

    def _missing(self, name: TypeName, section: str) -> str:
        """A type or resource that is named, and has no class."""
        stem = name.name if name.is_output or section != "types" else name.name.removesuffix(ARGS_SUFFIX)
        target = Referent("object" if section == "types" else "resource", name.folder, stem or name.name)
        if target not in self._missing_references:
            reference = local_reference(section, self.unused_type_token(name.folder, target.name))
            self.missing[reference] = {"type": "object", "isOverlay": self._may_be_overlay(name, section)}
            self.targets[reference] = target
            self._missing_references[target] = reference
        return self._missing_references[target]

    def _may_be_overlay(self, name: TypeName, section: str) -> bool:
        """Upstream names an overlay like any other type. If a whole file of types is gone, it is missed."""
        folder = self._folders.get(name.folder)
        has_file = bool(folder and (folder.outputs if name.is_output else folder.inputs).classes)
        return section == "resources" or (has_file and not self._mended)

    def _name_resource(self, folder: str, file: ScannedResource) -> None:
        resource = file.resource
        # An SDK records a token up to three times. If one was edited, the others outvote it.
        votes = Counter(filter(None, (file.registered_token, resource.declared_token, resource.token)))
        accepted = (
            token for token, _ in votes.most_common() if self._tokens.accept(token, folder, resource.name)
        )
        registered = file.registered_token if TOKEN.fullmatch(file.registered_token) else None
        token = next(accepted, registered) or self.made_up(folder, resource.name)
        self.resources[folder, resource.name] = token
        self.targets[local_reference("resources", token)] = Referent("resource", folder, resource.name)

    def made_up(self, folder: str, name: str) -> str:
        """A token for a resource or function whose own cannot be used."""
        return self._tokens.use(self._tokens.make_up(folder, name), folder)

    def _name_types(self, folder: Subpackage, wrapped_suffix: str) -> None:
        path, tokens = folder.path, self._tokens
        unrecorded = {}
        for enum in folder.enums:
            if enum.token not in self._type_tokens and tokens.accept(enum.token, path, enum.name):
                self._add_enum(path, enum, enum.token)
            else:
                unrecorded[enum.name] = _UnrecordedEnum(enum.name), enum
        classes = self._objects.sequences[path]
        types = [type_ for sequence in classes for type_, _ in sequence]
        for type_ in types:
            type_.rank = LOWER_CASE if tokens.bridged and _starts_in_lower_case(type_) else 0
        sequences: list[list[tuple[Unrecorded, str]]] = [
            [(type_, wrapped_suffix if is_wrapped else "") for type_, is_wrapped in sequence]
            for sequence in classes
        ]
        sequences.append([(stand_in, "") for stand_in, _ in unrecorded.values()])
        taken = {self.enums[path, enum.name][0] for enum in folder.enums if (path, enum.name) in self.enums}
        tokens.put_in_order(path, sequences, taken)
        for stand_in, enum in unrecorded.values():
            self._add_enum(path, enum, stand_in.token)
        for type_ in types:
            self._type_tokens.add(type_.token)
            self.targets[local_reference("types", type_.token)] = Referent("object", path, type_.name)

    def _add_enum(self, folder: str, enum: Enum, token: str) -> None:
        self._type_tokens.add(token)
        self.enums[folder, enum.name] = token, enum
        self.targets[local_reference("types", token)] = Referent("enum", folder, enum.name)


def _starts_in_lower_case(type_: JoinedType) -> bool:
    """As the bridge names the types of functions and of the configuration."""
    is_functions = type_.name.startswith("Get") and bool(type_.bare or type_.has_result_suffix)
    return is_functions or type_.folder == CONFIG
