"""The `config` module's variables, for `vars.py` and for its stub."""

from msgspec import Struct

from sdkgen.codegen.context import ModuleContext, Prelude
from sdkgen.codegen.names import scopes
from sdkgen.codegen.names.members import field_names
from sdkgen.codegen.plan.usage import mentioned
from sdkgen.codegen.spelling.docstrings import IN_METHOD, IN_MODULE, indented


class Variable(Struct, frozen=True):
    name: str
    annotation: str
    docstring: str
    value: str


class ConfigFile(Struct, frozen=True):
    prelude: Prelude
    package: str
    variables: list[Variable]


def config_file(context: ModuleContext, is_stub: bool) -> ConfigFile:
    module, config = context.module, context.package.config
    exported = {*module.function_names, *module.resource_files.values(), *module.module.submodules}
    exported |= {"outputs"} if module.output_types else set()
    names = field_names(config, context.mended, scopes.ALWAYS | exported)
    py = context.globals(names)
    variables = []
    for prop, name in zip(config, names, strict=True):
        suffix = context.reader_suffix(prop.type)
        annotation = py.spell(suffix.lstrip("_") or "str")
        variables.append(
            Variable(
                # Upstream's stub has the schema's names, which do not exist at run time.
                name=prop.name if is_stub and not context.mended and is_annotatable(prop.name) else name,
                annotation=f"Optional[{annotation}]" if prop.default is None else annotation,
                docstring=indented(context.prose[prop.description], IN_MODULE if is_stub else IN_METHOD),
                value=context.default(prop, f"__config__.get{suffix}({context.literals.string(prop.name)})"),
            )
        )
    # No annotation here names a type, and importing one from `vars.py` is circular.
    homes = set() if context.mended else context.imports.homes(mentioned(config))
    prelude = context.prelude(context.imports.of_file(module, set(), homes))
    return ConfigFile(prelude, context.literals.string(context.package.name), variables)


def is_annotatable(name: str) -> bool:
    return all(part.isidentifier() for part in name.split("."))
