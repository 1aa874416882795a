"""A module's `__init__.py`: what it exports, its submodules, and the registration of resources."""

from itertools import groupby
from typing import Any

import msgspec
from msgspec import Struct

from sdkgen.codegen.context import ModuleContext
from sdkgen.codegen.names.scopes import identifier
from sdkgen.codegen.names.upstream import KEYWORDS, snake, token_name
from sdkgen.codegen.plan.layout import Layout
from sdkgen.codegen.spelling.imports import ENUMS, INPUTS
from sdkgen.codegen.spelling.literals import docstring_text


class Submodule(Struct, frozen=True):
    name: str
    dotted: str


class Exports(Struct, frozen=True):
    up: str
    files: list[str]
    has_inputs: bool
    has_outputs: bool
    aliases: list[tuple[str, str, str]]  # file, class, the name it is also exported under
    submodules: list[Submodule]
    registration: tuple[str, str] | None

    @property
    def any(self) -> bool:
        return bool(self.files or self.has_inputs or self.has_outputs or self.submodules)


def exports(context: ModuleContext) -> Exports:
    layout, names, module = context.layout, context.module, context.module.module
    files = [*names.resource_files.values(), *(function.file for function in names.functions.values())]
    files += [ENUMS] * bool(module.enums)
    has_inputs, has_outputs = bool(names.input_types), bool(names.output_types)
    aliases: list[tuple[str, str, str]] = []
    if context.mended:
        stems = [file.removesuffix(".py") for file in module.overlay_files if file.endswith(".py")]
        files = sorted(
            files + [stem for stem in stems if identifier(stem) == stem and stem not in KEYWORDS], key=_order
        )
        for file, table in ((ENUMS, names.classes.enum_aliases), (INPUTS, names.classes.input_aliases)):
            aliases += [(file, safe, name) for name, safe in table.items()]
    else:
        files = sorted(files + [file.removesuffix(".py") for file in module.overlay_files], key=_order)
        files = [identifier(file) if layout.locator.kubernetes else snake(file) for file in files]
        if has_inputs or has_outputs:  # upstream then counts overlay types too
            tokens = {type_.token for type_ in module.objects}
            has_inputs = not (
                tokens.isdisjoint(layout.usage.wrapped) and tokens.isdisjoint(layout.usage.bare)
            )
            has_outputs = not tokens.isdisjoint(layout.usage.outputs)
    dotted = ".".join([layout.locator.import_name, *module.path])
    registers = not module.path and (module.resources or (context.mended and context.package.resources))
    return Exports(
        up=context.up,
        files=files,
        has_inputs=has_inputs,
        has_outputs=has_outputs,
        aliases=aliases,
        submodules=[Submodule(name, f"{dotted}.{name}") for name in module.submodules],
        registration=_registration(layout) if registers else None,
    )


def _order(file: str) -> tuple[str, str]:
    return snake(file), file


def _registration(layout: Layout) -> tuple[str, str]:
    package, import_name = layout.package, layout.locator.import_name

    def middle(token: str) -> str:
        return token.split(":")[1]

    def class_name(token: str) -> str:
        return layout.home(token).resource_classes[token] if layout.dialect.mended else token_name(token)

    tokens = sorted(
        (token for token, resource in package.resources.items() if not resource.overlay), key=middle
    )
    modules = []
    for name, group in groupby(tokens, middle):
        classes = {token: class_name(token) for token in group}
        dotted = ".".join([import_name, *layout.home(next(iter(classes))).path])
        modules.append({"pkg": package.name, "mod": name, "fqn": dotted, "classes": classes})
    packages = [
        {"pkg": package.name, "token": provider.token, "fqn": import_name, "class": "Provider"}
        for provider in filter(None, [package.provider])
    ]
    return _json(modules), _json(packages)


def _json(value: list[Any]) -> str:
    return docstring_text(msgspec.json.format(msgspec.json.encode(value), indent=1).decode())
