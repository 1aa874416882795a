"""What a function or method returns: a class for an object, an annotation for anything else."""

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.names.members import field_names
from sdkgen.codegen.names.scopes import Globals
from sdkgen.codegen.plan.layout import Shape
from sdkgen.codegen.plan.usage import named_types
from sdkgen.codegen.spelling.annotations import BUILTIN_TYPES, Position, Speller, has_literal_type
from sdkgen.codegen.spelling.docstrings import IN_CLASS, IN_METHOD, indented
from sdkgen.codegen.views.fields import Field, accessor_order, fields
from sdkgen.schema.model import ObjectRef, ObjectType, Primitive, Property, ResourceRef, TypeRef, UnionOf


class ResultClass(Struct, frozen=True):
    name: str
    docstring: str
    fields: list[Field]
    accessors: list[Field]
    isinstance: str
    needs_pass: bool


def result_class(
    context: ModuleContext, name: str, result: ObjectType, owner: str, functions: tuple[str, ...] = ()
) -> ResultClass:
    """A method's class is nested. A function's shares its file with `functions`, which may hide builtins."""
    nesting = "" if functions else IN_CLASS
    names = field_names(result.properties, context.mended)
    speller = context.speller(Shape.OUTPUT, Position.CLASS, names)
    views = fields(context, result.properties, names, speller, IN_METHOD + nesting)
    py = context.globals(names, functions)
    for prop, view in zip(result.properties, views, strict=True):
        view.type_name = view.checked_type = speller.runtime_type(prop.type)
        if context.mended:
            view.checked_type = _checked_type(prop, view.type_name, py)
        elif context.dialect.qualified_isinstance and view.name == view.type_name in BUILTIN_TYPES.values():
            view.checked_type = "_builtins." + view.name
    return ResultClass(
        name=name,
        docstring=indented(context.prose.within(owner, result.description), IN_CLASS + nesting),
        fields=views,
        accessors=accessor_order(context, views),
        isinstance=py.isinstance,
        needs_pass=not views and (context.mended or bool(functions)),
    )


def rejects_valid_values(prop: Property) -> bool:
    """Whether upstream's `isinstance` check is wrong for some values of the property."""
    type_ = prop.type
    if isinstance(type_, Primitive):
        # The runtime makes an int of a number only where the annotation is plain `int`.
        return type_.name == "any" or (type_.name == "integer" and has_literal_type(prop))
    return isinstance(type_, UnionOf)


def _checked_type(prop: Property, runtime_type: str, py: Globals) -> str:
    if rejects_valid_values(prop):
        return ""
    if prop.type == Primitive("asset", plain=prop.type.plain):
        return "(pulumi.Asset, pulumi.Archive)"  # Python 3.9 cannot check against a Union
    if isinstance(prop.type, ResourceRef):
        first = runtime_type.partition(".")[0]
        return runtime_type if py.spell(first) == first else ""
    return py.spell(runtime_type)


def holds_objects(type_: TypeRef, speller: Speller) -> bool:
    """Whether the output form of a type names output classes."""
    return "outputs." in speller[type_][0] and any(
        isinstance(named, ObjectRef) for named in named_types(type_)
    )


def value_annotation(context: ModuleContext, type_: TypeRef, speller: Speller, py: Globals) -> str:
    """The return annotation for a result that is not an object."""
    name = speller.runtime_type(type_)
    if not context.mended:
        return name
    is_loose = name == "dict" and isinstance(type_, Primitive | UnionOf)
    if is_loose or isinstance(type_, ResourceRef) or holds_objects(type_, speller):
        return speller[type_][0]
    return py.spell(name)
