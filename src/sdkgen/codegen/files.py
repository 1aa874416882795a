"""Which files a module has, and how each is rendered."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.plan.layout import ModuleNames
from sdkgen.codegen.views import type_files
from sdkgen.codegen.views.config import config_file
from sdkgen.codegen.views.enums import enums_file
from sdkgen.codegen.views.exports import exports
from sdkgen.codegen.views.functions import function_file
from sdkgen.codegen.views.resources import resource_file
from sdkgen.schema.model import ObjectType

_BYTES_PER_FILE = 2500
_BYTES_PER_PROPERTY = 600
_PROPERTIES_PER_SECTION = 100  # its views and text then fit in the processor's cache


class Section(NamedTuple):
    """A stretch of a file that can be rendered by itself."""

    template: str
    view: Callable[[ModuleContext], object]


class PlannedFile(NamedTuple):
    name: str
    sections: list[Section]
    properties: int = 0

    @property
    def size_hint(self) -> int:
        return _BYTES_PER_FILE + _BYTES_PER_PROPERTY * self.properties


def planned_files(names: ModuleNames) -> Iterator[PlannedFile]:
    module = names.module
    if module.has_config:
        yield PlannedFile("__init__.py", [Section("config_init", exports)])
        yield PlannedFile("__init__.pyi", [Section("config_stub", _config_stub)])
        yield PlannedFile("vars.py", [Section("config_vars", partial(config_file, is_stub=False))])
    elif module.exists:
        yield PlannedFile("__init__.py", [Section("init", exports)])
    if module.enums:
        yield PlannedFile("_enums.py", [Section("enums", enums_file)], len(module.enums))
    if names.input_types:
        size = 2 * _count(names.input_types)
        opening = Section("types_opening", type_files.inputs_opening)
        yield PlannedFile("_inputs.py", [opening, *_shares(type_files.input_classes, size)], size)
    if names.output_types:
        size = _count(names.output_types)
        opening = Section("types_opening", type_files.outputs_opening)
        aliases = Section("types_aliases", type_files.output_aliases)
        yield PlannedFile("outputs.py", [opening, *_shares(type_files.output_classes, size), aliases], size)
    for resource in module.resources:
        size = 2 * len(resource.inputs) + len(resource.state_inputs) + len(resource.outputs)
        file = names.resource_files[resource.token] + ".py"
        yield PlannedFile(file, [Section("resource", partial(resource_file, resource=resource))], size)
    for function in module.functions:
        size = len(function.inputs) + (
            len(function.result.properties) if isinstance(function.result, ObjectType) else 0
        )
        file = names.functions[function.token].file + ".py"
        yield PlannedFile(file, [Section("function", partial(function_file, function=function))], size)


def _shares(view: Callable[..., object], properties: int) -> list[Section]:
    count = 1 + properties // _PROPERTIES_PER_SECTION
    return [Section("types", partial(view, share=type_files.ClassShare(at, count))) for at in range(count)]


def _config_stub(context: ModuleContext) -> object:
    return config_file(context, is_stub=True), exports(context)


def _count(types: Iterable[ObjectType]) -> int:
    return sum(len(type_.properties) for type_ in types)
