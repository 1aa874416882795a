"""`_inputs.py` and `outputs.py`: an opening, then shares of their classes."""

from collections.abc import Container, Sequence
from typing import NamedTuple, TypeVar

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext, Prelude
from sdkgen.codegen.names.members import field_names
from sdkgen.codegen.plan.layout import ClassNames, Shape
from sdkgen.codegen.spelling.annotations import Position, Speller
from sdkgen.codegen.spelling.docstrings import IN_CLASS, IN_METHOD, indented
from sdkgen.codegen.spelling.imports import ENUMS, INPUTS, Reference
from sdkgen.codegen.views.classes import ClassView, TypedDictView, class_view, warnings_name
from sdkgen.codegen.views.fields import required_first
from sdkgen.schema.model import ObjectType, Property

Item = TypeVar("Item")


class ClassShare(NamedTuple):
    """One of several runs of classes, equally long."""

    number: int
    shares: int

    def of(self, items: list[Item]) -> list[Item]:
        return items[len(items) * self.number // self.shares : len(items) * (self.number + 1) // self.shares]


class TypesOpening(Struct, frozen=True):
    prelude: Prelude
    exports: list[str]
    guarded: bool = False


class TypeClasses(Struct, frozen=True):
    classes: list[ClassView]
    guarded: bool = False


def inputs_opening(context: ModuleContext) -> TypesOpening:
    module, exports = context.module, []
    for type_, shape in module.input_shapes:
        name = module.classes.inputs[type_.token, shape]
        exports += [name, *_twins(module.classes, name, type_)]
    warnings = {
        warnings_name(context, type_.properties, field_names(type_.properties, context.mended))
        for type_ in module.input_types
        if any(prop.deprecation for prop in type_.properties)
    }
    return TypesOpening(_prelude(context, module.input_types, False, warnings), exports, _is_guarded(context))


def input_classes(context: ModuleContext, share: ClassShare) -> TypeClasses:
    classes, guarded = context.module.classes, _is_guarded(context)
    indent = IN_METHOD if guarded else IN_CLASS
    views = []
    for type_, shape in share.of(context.module.input_shapes):
        name = classes.inputs[type_.token, shape]
        properties, names = required_first(type_.properties, field_names(type_.properties, context.mended))
        lead = context.prose.lead(type_.description)
        view = class_view(context, name, lead, properties, names, shape, token=type_.token)
        view.twins = [
            _typed_dict(
                context,
                twin,
                type_,
                properties,
                names,
                context.speller(shape, Position.DICT, names, late),
                indent,
            )
            for twin, late in _twins(classes, name, type_).items()
        ]
        views.append(view)
    return TypeClasses(views, guarded)


def _is_guarded(context: ModuleContext) -> bool:
    return context.layout.dicts_on and not context.dialect.unguarded_dicts


def _twins(classes: ClassNames, name: str, type_: ObjectType) -> dict[str, bool]:
    """The TypedDicts of an input class, and whether each takes Outputs at every level."""
    twins = {classes.dicts[name]: False} if name in classes.dicts else {}
    if type_.token in classes.late_dicts:
        twins[classes.late_dicts[type_.token]] = True
    return twins


def _typed_dict(
    context: ModuleContext,
    name: str,
    type_: ObjectType,
    properties: Sequence[Property],
    names: Sequence[str],
    speller: Speller,
    indent: str,
) -> TypedDictView:
    prose = context.prose
    items = [
        (
            item,
            (speller[prop.type] if prop.const is None else speller.of(prop))[not prop.required],
            indented(prose[prop.description], indent),
        )
        for prop, item in zip(properties, names, strict=True)
    ]
    return TypedDictView(name, indented(prose[type_.description], indent), items)


def outputs_opening(context: ModuleContext) -> TypesOpening:
    module = context.module
    exports = [*module.classes.outputs.values(), *module.classes.output_aliases]
    return TypesOpening(_prelude(context, module.output_types, True), exports)


def output_classes(context: ModuleContext, share: ClassShare) -> TypeClasses:
    classes = context.module.classes
    views = []
    for type_ in share.of(context.module.output_types):
        properties, names = required_first(type_.properties, field_names(type_.properties, context.mended))
        lead = context.prose.lead(type_.description)
        view = class_view(context, classes.outputs[type_.token], lead, properties, names, Shape.OUTPUT)
        view.docstring = indented(context.prose[type_.description], IN_CLASS)
        if type_.token in context.layout.usage.resource_outputs:
            view.renamed = [field for field in view.fields if field.wire_name]
        if "str" in names:
            view.text = context.globals(context.hidden_late(names)).str
        if context.mended:
            view.hides_get, view.hides_items = "get" in names, "items" in names
        views.append(view)
    return TypeClasses(views)


def output_aliases(context: ModuleContext) -> dict[str, str]:
    return context.module.classes.output_aliases


def _prelude(
    context: ModuleContext, types: list[ObjectType], output: bool, warnings: Container[str] = ()
) -> Prelude:
    module, mentions = context.module, context.layout.usage.mentions
    homes = context.imports.homes(named for type_ in types for named in mentions[type_.token])
    references = {context.imports.reference(module, home, output) for home in homes}
    references = {reference for reference in references if reference.loads != (module.path, INPUTS)}
    if module.module.enums:
        references.add(Reference("", f"from .{ENUMS} import *"))
    return context.prelude(references, (type_.properties for type_ in types), warnings=warnings)
