"""Which files a module has, and how each is rendered."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.plan.layout import ModuleNames
from sdkgen.codegen.views.classes import inputs_file, outputs_file
from sdkgen.codegen.views.config import config_file
from sdkgen.codegen.views.enums import enums_file
from sdkgen.codegen.views.exports import exports
from sdkgen.codegen.views.functions import function_file
from sdkgen.codegen.views.resources import resource_file
from sdkgen.schema.model import ObjectType

_BYTES_PER_FILE = 2500
_BYTES_PER_PROPERTY = 600


class PlannedFile(NamedTuple):
    name: str
    template: str
    view: Callable[[ModuleContext], object]
    properties: int = 0

    @property
    def size_hint(self) -> int:
        return _BYTES_PER_FILE + _BYTES_PER_PROPERTY * self.properties


def planned_files(names: ModuleNames) -> Iterator[PlannedFile]:
    module = names.module
    if module.has_config:
        yield PlannedFile("__init__.py", "config_init", exports)
        yield PlannedFile("__init__.pyi", "config_stub", _config_stub)
        yield PlannedFile("vars.py", "config_vars", partial(config_file, is_stub=False))
    elif module.exists:
        yield PlannedFile("__init__.py", "init", exports)
    if module.enums:
        yield PlannedFile("_enums.py", "enums", enums_file, len(module.enums))
    if names.input_types:
        yield PlannedFile("_inputs.py", "types", inputs_file, 2 * _count(names.input_types))
    if names.output_types:
        yield PlannedFile("outputs.py", "types", outputs_file, _count(names.output_types))
    for resource in module.resources:
        size = 2 * len(resource.inputs) + len(resource.state_inputs) + len(resource.outputs)
        file = names.resource_files[resource.token] + ".py"
        yield PlannedFile(file, "resource", partial(resource_file, resource=resource), size)
    for function in module.functions:
        size = len(function.inputs) + (
            len(function.result.properties) if isinstance(function.result, ObjectType) else 0
        )
        file = names.functions[function.token].file + ".py"
        yield PlannedFile(file, "function", partial(function_file, function=function), size)


def _config_stub(context: ModuleContext) -> object:
    return config_file(context, is_stub=True), exports(context)


def _count(types: Iterable[ObjectType]) -> int:
    return sum(len(type_.properties) for type_ in types)
