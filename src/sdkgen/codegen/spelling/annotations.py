"""Spells a schema type as a Python annotation."""

from enum import Enum

from sdkgen.codegen.plan.layout import ClassNames, Layout, ModuleNames, Shape
from sdkgen.codegen.spelling.imports import Imports
from sdkgen.codegen.spelling.literals import Literals
from sdkgen.schema.model import (
    ArrayOf,
    EnumRef,
    MapOf,
    ObjectRef,
    Primitive,
    PrimitiveName,
    Property,
    ResourceRef,
    TypeRef,
    UnionOf,
)

BUILTIN_TYPES = {"string": "str", "boolean": "bool", "integer": "int", "number": "float"}
OTHER_TYPES = {"any": "Any", "archive": "pulumi.Archive", "asset": "Union[pulumi.Asset, pulumi.Archive]"}
Forms = tuple[str, str]  # required, optional

# By token and shape, for all the spellers of a module: a class's prefix, its name, and its neighbours.
KnownClasses = dict[tuple[str, Shape], tuple[str, str, ClassNames]]


class Position(Enum):
    """Where an annotation stands, which decides how it names an object type."""

    CLASS = "on a getter, and in an output class"
    PARAMETER = "in an input class's constructor or setter, or in a method's signature"
    DICT = "in a TypedDict"
    KEYWORD = "in a resource's or function's signature"
    DOCSTRING = "in an output class's docstring, which names input classes whether or not they exist"

    __hash__ = object.__hash__


def has_literal_type(prop: Property) -> bool:
    return prop.const is not None and not (isinstance(prop.type, Primitive) and prop.type.name == "number")


class Speller(dict[TypeRef, Forms]):
    """Maps a type to its required and optional forms, for one shape and position in one module."""

    def __init__(
        self,
        layout: Layout,
        imports: Imports,
        module: ModuleNames,
        shape: Shape,
        position: Position,
        key: str,
        classes: KnownClasses,
        late: bool = False,
    ) -> None:
        """`late`: a bare shape takes Outputs at every level, as a function's `_output` form does."""
        self._layout = layout
        self._imports = imports
        self._module = module
        self._shape = shape
        self._position = position
        self._key = key  # how `str` is spelled as the key of a map
        self._dialect = layout.dialect
        self._late = late
        self._classes = classes
        self._output = shape is Shape.OUTPUT
        self._wrapped = shape is Shape.WRAPPED
        self._in_dict = position is Position.DICT

    def __missing__(self, type_: TypeRef) -> Forms:
        text = optional_text = self._inner(type_, self._position)
        if self._in_dict and self._dialect.dict_items_name_classes:
            optional_text = self._inner(type_, Position.CLASS)
        forms = self[type_] = self._forms(type_, text, optional_text)
        return forms

    def of(self, prop: Property) -> Forms:
        """Like a lookup of the property's type, but a constant is a `Literal`."""
        if prop.const is None or not self._dialect.literal_consts or not has_literal_type(prop):
            return self[prop.type]
        text = f"Literal[{Literals(self._dialect.mended).scalar(prop.const)}]"
        return self._forms(prop.type, text, text)

    def unwrapped(self, type_: TypeRef) -> str:
        """The annotation, without the outermost `pulumi.Input`."""
        return self._inner(type_, self._position)

    def _takes_output(self, type_: TypeRef) -> bool:
        return self._late or (self._wrapped and not type_.plain)

    def _forms(self, type_: TypeRef, text: str, optional_text: str) -> Forms:
        in_dict = self._in_dict
        if not self._takes_output(type_):
            return text, f"NotRequired[{text}]" if in_dict else f"Optional[{text}]"
        if text == "Any":
            spelled_out = not in_dict or self._dialect.dict_items_name_classes
            optional = "Optional[Any]" if spelled_out else text
            return text, f"NotRequired[{optional}]" if in_dict else optional
        required = f"pulumi.Input[{text}]"
        if self._dialect.optional_inside_input:
            optional = f"pulumi.Input[Optional[{optional_text}]]"
            return required, f"NotRequired[{optional}]" if in_dict else optional
        return required, f"NotRequired[{required}]" if in_dict else f"Optional[{required}]"

    def _level(self, type_: TypeRef, position: Position) -> str:
        text = self._inner(type_, position)
        return f"pulumi.Input[{text}]" if self._takes_output(type_) and text != "Any" else text

    def _inner(self, type_: TypeRef, position: Position) -> str:
        """The annotation, without this level's own `pulumi.Input`."""
        if type(type_) is ObjectRef:
            return self._object(type_, position)
        if type(type_) is Primitive:
            return self._primitive(type_.name)
        if type(type_) is ArrayOf:
            return f"Sequence[{self._level(type_.element, position)}]"
        if type(type_) is MapOf:
            return f"Mapping[{self._key}, {self._level(type_.element, position)}]"
        if type(type_) is UnionOf:
            return self._output_union(type_) if self._output else self._input_union(type_, position)
        if type(type_) is EnumRef:
            # No Enum can derive from bool, so a boolean enum is a class of constants.
            is_bare = type_.base == "boolean" or self._imports.is_hand_written(type_)
            return self._primitive(type_.base) if is_bare else f"'{self.enum(type_)}'"
        return "pulumi.Resource" if self._imports.is_hand_written(type_) else f"'{self.resource(type_)}'"

    def _primitive(self, name: PrimitiveName) -> str:
        return OTHER_TYPES.get(name) or self._dialect.builtins_prefix + BUILTIN_TYPES[name]

    def _input_union(self, union: UnionOf, position: Position) -> str:
        spell = self._level if union.plain and not self._late else self._inner
        members = list(dict.fromkeys(spell(member, position) for member in union.members))
        return members[0] if len(members) == 1 else f"Union[{', '.join(members)}]"

    def _output_union(self, union: UnionOf) -> str:
        for member in union.members:
            if isinstance(member, EnumRef):
                return self._primitive(member.base)
        return self._primitive(union.fallback or "any")

    def _prefix(self, named: ObjectRef | EnumRef | ResourceRef, output: bool = False) -> str:
        return self._imports.reference(self._module, self._imports.home(named), output).prefix

    def enum(self, named: EnumRef) -> str:
        layout = self._layout
        known = None if named.package else layout.home(named.token).classes.enums.get(named.token)
        return self._prefix(named) + (known or layout.class_stem(named.token))

    def resource(self, named: ResourceRef) -> str:
        layout = self._layout
        known = None if named.package else layout.home(named.token).classes.resources.get(named.token)
        return self._prefix(named) + (known.resource if known else layout.resource_class(named.token))

    def _object(self, named: ObjectRef, position: Position) -> str:
        if named.package:
            return self._external_object(named, position)
        layout, token, key = self._layout, named.token, (named.token, self._shape)
        if key not in self._classes:
            if self._imports.is_hand_written(named):
                return "Any"
            classes = layout.home(token).classes
            name = classes.of_object(token, self._shape) or layout.object_class(token, self._shape)
            self._classes[key] = self._prefix(named, self._output), name, classes
        prefix, name, classes = self._classes[key]
        if position is Position.CLASS or position is Position.DOCSTRING:
            return f"'{prefix}{name}'"
        twin = classes.dicts.get(name) or name + "Dict"
        if position is Position.DICT and not self._dialect.mixed_inputs:
            return f"'{prefix}{twin}'"
        if not layout.keywords_take_dicts:
            return f"pulumi.InputType['{prefix}{name}']"
        members = [prefix + name, prefix + twin]
        if self._late and token in classes.late_dicts:
            members.append(prefix + classes.late_dicts[token])
        elif self._late and (wrapped := classes.inputs[token, Shape.WRAPPED]) != name:
            members += [prefix + wrapped, prefix + classes.dicts[wrapped]]
        if position is Position.KEYWORD and self._dialect.outputs_as_inputs and token in classes.outputs:
            members.append(self._prefix(named, True) + classes.outputs[token])
        return "Union['" + "', '".join(members) + "']"

    def _external_object(self, named: ObjectRef, position: Position) -> str:
        layout = self._layout
        name = layout.object_class(named.token, self._shape, named.package)
        if position is not Position.DOCSTRING and (theirs := layout.of_external(named.package)):
            name = theirs.home(named.token).classes.of_object(named.token, self._shape) or ""
            if not name:  # that SDK never uses the type in this way, so it has no class for it
                return f"Mapping[{self._key}, Any]"
        name = self._prefix(named, self._output) + name
        if position is Position.KEYWORD or position is Position.PARAMETER:
            return f"pulumi.InputType['{name}']"
        # Upstream names another package's TypedDicts only if that asks for them.
        other = layout.package.externals[named.package]
        has_dicts = other.python.input_types not in ("", "classes")
        if position is Position.DICT and self._dialect.mixed_inputs:
            takes_twin = has_dicts and not self._late  # their TypedDict may take no Outputs
            return f"Union['{name}', '{name}Dict']" if takes_twin else f"pulumi.InputType['{name}']"
        return f"'{name}Dict'" if position is Position.DICT and has_dicts else f"'{name}'"

    def runtime_type(self, type_: TypeRef) -> str:
        """What upstream checks a result with, and calls a result that is not an object."""
        if isinstance(type_, Primitive) and type_.name != "any":
            return BUILTIN_TYPES.get(type_.name) or OTHER_TYPES[type_.name]
        if isinstance(type_, EnumRef):
            return BUILTIN_TYPES[type_.base]
        if isinstance(type_, ResourceRef):
            return self[type_][0].strip("'")
        return "list" if isinstance(type_, ArrayOf) else "dict"
