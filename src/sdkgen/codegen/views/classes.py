"""Input and output classes, and the two files that hold them."""

from collections.abc import Sequence

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext, Prelude
from sdkgen.codegen.names.members import field_names
from sdkgen.codegen.plan.layout import Shape
from sdkgen.codegen.spelling.annotations import Position, Speller
from sdkgen.codegen.spelling.docstrings import IN_CLASS, IN_METHOD, entry, indented, with_entries
from sdkgen.codegen.spelling.imports import ENUMS, INPUTS, Reference
from sdkgen.codegen.views.fields import Field, accessor_order, fields, required_first
from sdkgen.codegen.views.sending import mark_fields
from sdkgen.schema.model import ObjectType, Property


class TypedDictView(Struct, frozen=True, gc=False):
    name: str
    docstring: str
    items: list[tuple[str, str, str]]  # name, annotation, docstring


class ClassView(Struct, gc=False):
    name: str
    fields: list[Field]
    accessors: list[Field]
    init_docstring: str
    is_input: bool
    docstring: str = ""
    twins: Sequence[TypedDictView] = ()
    warnings: str = "warnings"
    renamed: Sequence[Field] = ()  # those that a reader may look up under the wrong key
    text: str = "str"  # how an annotation spells that type
    hides_get: bool = False
    hides_items: bool = False


class TypesFile(Struct, frozen=True):
    prelude: Prelude
    exports: list[str]
    classes: list[ClassView]
    aliases: dict[str, str]
    guarded: bool


def entries(
    context: ModuleContext,
    properties: Sequence[Property],
    names: Sequence[str],
    speller: Speller,
    indent: str = IN_METHOD,
    owner: str = "",
) -> list[str]:
    prose = context.prose
    return [
        entry((speller[prop.type] if prop.const is None else speller.of(prop))[0], name, text, indent)
        for prop, name in zip(properties, names, strict=True)
        if (text := prose.within(owner, prop.description) if owner else prose[prop.description])
    ]


def class_view(
    context: ModuleContext,
    name: str,
    lead: str,
    properties: Sequence[Property],
    names: Sequence[str],
    shape: Shape,
    parameters: Sequence[str] = (),
    token: str = "",
) -> ClassView:
    """`properties` are in the class's order, which is required first. `token` is an object type's."""
    is_input = shape is not Shape.OUTPUT
    speller = context.speller(shape, Position.CLASS, names)
    # An `_output` form takes the same class as the plain form, so a bare class may hold Outputs.
    taken = context.speller(shape, Position.PARAMETER, names, late=True) if is_input else None
    views = fields(context, properties, names, speller, IN_METHOD, parameters, taken)
    if is_input and context.dialect.conformed_inputs:
        mark_fields(context, views, properties, shape, token)
    described = entries(
        context,
        properties,
        parameters or names,
        speller if is_input else context.speller(Shape.BARE, Position.DOCSTRING),
    )
    docstring = with_entries(lead, described, IN_METHOD, context.dialect.spaced_lead_text)
    view = ClassView(name, views, accessor_order(context, views), docstring, is_input)
    if is_input and "warnings" in (parameters or names) and any(field.deprecation for field in views):
        view.warnings = context.globals(parameters or names).warnings
    return view


def inputs_file(context: ModuleContext) -> TypesFile:
    classes = context.module.classes
    guarded = context.layout.dicts_on and not context.dialect.unguarded_dicts
    views, exports = [], []
    for type_, shape in context.module.input_shapes:
        name = classes.inputs[type_.token, shape]
        properties, names = required_first(type_.properties, field_names(type_.properties, context.mended))
        lead = context.prose.lead(type_.description)
        view = class_view(context, name, lead, properties, names, shape, token=type_.token)
        twins = ((classes.dicts.get(name), False), (classes.late_dicts.get(type_.token), True))
        view.twins = [
            _typed_dict(
                context,
                twin,
                type_,
                properties,
                names,
                context.speller(shape, Position.DICT, names, late),
                IN_METHOD if guarded else IN_CLASS,
            )
            for twin, late in twins
            if twin
        ]
        exports += [name, *(twin.name for twin in view.twins)]
        views.append(view)
    return TypesFile(
        _prelude(context, context.module.input_types, views, output=False), exports, views, {}, guarded
    )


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


def outputs_file(context: ModuleContext) -> TypesFile:
    classes = context.module.classes
    views = []
    for type_ in context.module.output_types:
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
    exports = [view.name for view in views] + list(classes.output_aliases)
    prelude = _prelude(context, context.module.output_types, views, output=True)
    return TypesFile(prelude, exports, views, classes.output_aliases, guarded=False)


def _prelude(
    context: ModuleContext, types: list[ObjectType], views: list[ClassView], output: bool
) -> Prelude:
    module, mentions = context.module, context.layout.usage.mentions
    homes = context.imports.homes(named for type_ in types for named in mentions[type_.token])
    references = {context.imports.reference(module, home, output) for home in homes}
    references = {reference for reference in references if reference.loads != (module.path, INPUTS)}
    if module.module.enums:
        references.add(Reference("", f"from .{ENUMS} import *"))
    return context.prelude(
        references, (type_.properties for type_ in types), warnings={view.warnings for view in views}
    )
