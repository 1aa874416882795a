"""Goes back from a declaration to its source, for what is seldom needed: lines and descriptions."""

from sdkgen.api.changes import Subject
from sdkgen.api.declarations import Declaration, Kind, Role
from sdkgen.api.surface import Surface
from sdkgen.sdk import declarations as scanned
from sdkgen.sdk.model import SdkModule


def line_of(surface: Surface, subject: Subject) -> tuple[str, int]:
    """The file that declares it, and the number of the line."""
    found, role, member = subject.declaration, subject.role, subject.member
    if not member and not found.handwritten and (line := surface.first_line(found)):
        return surface.sdk.real_place(surface.sdk.paths[found.module], line)
    module = surface.sdk.module(found.module) if found.handwritten else surface.reopen(found.module)
    if module is None:  # the `config` of a version without settings
        return "", 0
    names = found.short_name.split(".")
    if found.handwritten:
        symbol = surface.symbol(found.group)
        names[0] = symbol.name if symbol else names[0]
    elif found.kind is Kind.CONFIG:
        names = []
    elif role is Role.OUTPUT and found.result_class:
        names[-1] = found.result_class.rpartition(".")[2]
    elif role is Role.INPUT and found.args_class:
        names = [found.args_class]
    elif role is Role.LOOKUP:
        names.append("get")
    return surface.sdk.real_place(module.path, module.line_of(*filter(None, [*names, member])))


def descriptions_of(surface: Surface, found: Declaration, role: Role) -> dict[str, str]:
    module = surface.sdk.module(found.module)
    return (
        {member.name: member.description for member in source_members(module, found, role)} if module else {}
    )


def source_members(module: SdkModule, found: Declaration, role: Role) -> scanned.SdkMembers:
    """The members of a generated declaration, as its module spells them."""
    if found.kind is Kind.CONFIG:
        return tuple(module.declarations.config)
    owner, _, method = found.short_name.partition(".")
    class_name = found.result_class.rpartition(".")[2] if found.forms else owner
    functions, results = module.callables_of(owner)
    if role is Role.INPUT and (function := functions.get(method or owner)):
        return function.parameters
    for resource in module.declarations_of(owner).resources:
        if method:
            return results.get(class_name, ())
        if role is Role.OUTPUT:
            return resource.outputs
        class_name = resource.args_class if role is Role.INPUT else resource.state_class
    return next((each.members for each in module.declarations_of(class_name).classes), ())
