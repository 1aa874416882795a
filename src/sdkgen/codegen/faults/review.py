"""Decides which of upstream's faults stop generation, and which are only warned of."""

import warnings
from collections.abc import Iterator
from functools import cache

from msgspec.structs import replace

from sdkgen.codegen.faults import members
from sdkgen.codegen.faults.fault import Fault, Harm
from sdkgen.codegen.faults.inputs import input_faults
from sdkgen.codegen.faults.modules import ImportRun, collisions, foreign_references, stem_of
from sdkgen.codegen.plan.layout import Layout, ModuleNames
from sdkgen.codegen.spelling.imports import ENUMS, INIT, INPUTS, OUTPUTS, FileKey, Imports
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import Tree

_HINT = "leave out --dialect, and sdkgen mends this"


def review(layout: Layout, imports: Imports, tree: Tree) -> list[Problem]:
    """Raises if a file would not compile or the package would not import; else returns the warnings."""
    run = ImportRun(layout, imports, tree)
    faults = [fault for module in layout.modules.values() for fault in _in_module(layout, module)]
    mended = Layout(layout.package, replace(layout.dialect, mended=True))
    faults += collisions(layout, mended, tree)
    faults += foreign_references(layout, imports, Imports(mended))
    faults += [*run.faults, *input_faults(layout)]

    @cache
    def compiles(file: FileKey) -> bool:
        stub = stem_of(layout, (file[0], INIT)) + ".pyi"
        return all(_compiles(tree[path]) for path in (stem_of(layout, file) + ".py", stub) if path in tree)

    problems = []
    for fault in dict.fromkeys(faults):
        outcome = ""
        if fault.harm is not Harm.CANNOT_BE_WRITTEN and fault.harm is not Harm.MISBEHAVES:
            if not compiles(fault.file):
                outcome = ", so the file would not compile"
            elif fault.harm is Harm.FAILS_TO_IMPORT and fault.file in run.loaded_with_package:
                outcome = ", so the package would not import"
        is_fatal = bool(outcome) or fault.harm is Harm.CANNOT_BE_WRITTEN
        message = f"with --dialect {layout.dialect.release}, {fault.message}{outcome}"
        problems.append(Problem(message, stem_of(layout, fault.file) + ".py", _HINT * is_fatal, not is_fatal))
    if errors := [problem for problem in problems if not problem.warning]:
        raise SdkgenError(*errors)
    return problems


def _compiles(source: bytes) -> bool:
    with warnings.catch_warnings(action="ignore"):
        try:
            compile(source, "<generated>", "exec", dont_inherit=True)
        except SyntaxError:
            return False
    return True


def _in_module(layout: Layout, names: ModuleNames) -> Iterator[Fault]:
    dialect, package, module = layout.dialect, layout.package, names.module

    def at(file: str, subject: str, found: members.FoundFaults) -> Iterator[Fault]:
        return (Fault((names.path, file), f"{subject}: {message}", harm) for message, harm in found)

    for resource in module.resources:
        yield from at(
            names.resource_files[resource.token],
            resource.token,
            members.in_resource(resource, dialect, layout.is_custom(resource)),
        )
    for function in module.functions:
        yield from at(
            names.functions[function.token].file, function.token, members.in_function(function, dialect)
        )
    for file, types in ((INPUTS, names.input_types), (OUTPUTS, names.output_types)):
        for type_ in types:
            yield from at(file, type_.token, members.in_object_type(type_, dialect, file == OUTPUTS))
    for enum in module.enums:
        yield from at(ENUMS, enum.token, members.in_enum(enum))
    if module.has_config:
        yield from at("vars", "config", members.in_config(package.config, dialect))
        if module.resources or module.functions or module.submodules:
            yield Fault((names.path, INIT), "the resources and functions of `config` are not exported")
    is_extension = package.parameterization and package.parameterization.extension
    if is_extension and not names.path and package.resources and not module.resources:
        yield Fault(((), INIT), "no resource is registered, as the root module has none")
