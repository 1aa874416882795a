"""An SDK with only what is needed, as its generator would have written it from a smaller schema."""

from collections.abc import Iterator
from typing import NamedTuple

from sdkgen.lazy.needs import Needs, Unit
from sdkgen.sdk import shape
from sdkgen.sdk.bindings import Binding
from sdkgen.sdk.index import Index
from sdkgen.sdk.model import SdkModule, Symbol
from sdkgen.sdk.type_files import TypeFile, first_names, is_import_of_types
from sdkgen.support.graph import reachable
from sdkgen.tree import Tree
from sdkgen.tree.overlay import OverlaidTree


class Pruned(NamedTuple):
    tree: Tree
    left_out_names: dict[str, list[str]]  # by module that is still there
    left_out_modules: list[str]  # the paths where a module or package went from a package that is still there


def prune(needs: Needs) -> Pruned:
    sdk = needs.sdk
    kept = {unit.module for unit in needs.units} & sdk.paths.keys()
    files: dict[str, bytes] = {}
    names: dict[str, list[str]] = {}
    for module in filter(None, map(sdk.module, sorted(kept))):
        if file := needs.type_file(module.name):
            thinned = _thinned_types(needs, module, file)
            files[module.path] = thinned.text()
            names[module.name] = sorted(set(file.names).difference(thinned.names))
        elif index := needs.index(module.name):
            members = {name.rpartition(".")[2] for name in needs.members_of(module.name) if name not in kept}
            files[module.path] = index.without(members).text()
            names[module.name] = sorted({*members, *_left_out_exports(needs, module, index)})
    gone = sdk.paths.keys() - kept
    gone_folders = {
        path.removesuffix(shape.INIT_FILE)
        for name in gone
        if (path := sdk.paths[name]).endswith(f"/{shape.INIT_FILE}")
    }
    gone_files = {sdk.paths[name] + ending for name in gone for ending in ("", "i")}  # `i` for its stub
    without = [path for path in sdk.tree if path in gone_files or path[: path.rfind("/") + 1] in gone_folders]
    nearest = (name for name in sorted(gone) if name.rpartition(".")[0] in kept)
    return Pruned(
        OverlaidTree(sdk.tree, files, without),
        {module: left_out for module, left_out in names.items() if left_out},
        [f"{sdk.folder}{name.replace('.', '/')}.py" for name in nearest],
    )


def _left_out_exports(needs: Needs, package: SdkModule, index: Index) -> Iterator[str]:
    for export in index.exports:
        name = f"{package.name}.{export.module}".lstrip(".")
        if not export.is_star or not (module := needs.sdk.module(name)):
            continue
        if Unit(name) not in needs.units:
            yield from module.listed or ()
        elif file := needs.type_file(name):
            gone = (block for block in file.blocks if Unit(name, block.name) not in needs.units)
            yield from (each for block in gone for each in block.names)


def _thinned_types(needs: Needs, module: SdkModule, file: TypeFile) -> TypeFile:
    blocks = [block for block in file.blocks if Unit(module.name, block.name) in needs.units]
    if len(blocks) == len(file.blocks) and all(_is_there(needs, module, each) for each in module.bindings):
        return file
    # A generator imports the home of every type that the file's classes lead to, however far off.
    own = [Unit(module.name, block.name) for block in blocks]
    named = {unit for each in own for unit in needs.named_by(each)}
    reached = reachable(named, lambda unit: needs.named_by(unit) if unit.name else ())
    homes = {unit.module for unit in reached}
    if Unit(enums := f"{module.package}.{shape.ENUMS}".lstrip(".")) in needs.units:
        homes.add(enums)  # used or not
    named_here = first_names(word for unit in own for word in needs.words(unit).dotted)
    used = first_names(word for unit in reached if unit.name for word in needs.words(unit).dotted)

    def is_needed(found: Binding) -> bool:
        target = needs.imported(module, found)
        if found.kind != "star" and found.name in named_here:
            return True
        if isinstance(target, Symbol):
            return target.module.name in homes
        if isinstance(target, SdkModule) and target.name:
            return any(f"{home}.".startswith(f"{target.name}.") for home in homes)
        return found.name in used

    unneeded = {each.line for each in module.bindings if is_import_of_types(each) and not is_needed(each)}
    lines = enumerate(file.imports.splitlines(keepends=True), 1)
    return file.only(blocks)._replace(
        imports=b"".join(line for number, line in lines if number not in unneeded)
    )


def _is_there(needs: Needs, module: SdkModule, found: Binding) -> bool:
    target = needs.imported(module, found)
    owner = target.module if isinstance(target, Symbol) else target
    return not isinstance(owner, SdkModule) or Unit(owner.name) in needs.units
