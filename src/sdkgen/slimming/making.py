"""The package of a slim SDK, and what one that exists lacks."""

import os
from pathlib import Path

from sdkgen.lazy.layout import lazy_layout, longest_path, with_slim_files
from sdkgen.lazy.needs import Needs, Unit
from sdkgen.lazy.pruning import Pruned, prune
from sdkgen.sdk.model import open_sdk
from sdkgen.sdk.plain_view import PlainView
from sdkgen.sdk.slim_record import SlimRecord
from sdkgen.slimming.original import Original
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import Tree, open_tree


def slim_package(original: Original, needs: Needs | None, command: str, jobs: int | None) -> Tree:
    """With all that `original` has, unless `needs` says what is needed."""
    pruned = prune(needs) if needs else Pruned(original.sdk.tree, {}, [])
    record = SlimRecord(original.made_from, command, longest_path(original.sdk), pruned.left_out_names)
    laid_out = lazy_layout(pruned.tree, record=record, jobs=jobs)
    return with_slim_files(laid_out, original.sdk.folder, record, pruned.left_out_modules)


def shortfall(original: Original, needs: Needs | None, path: Path) -> tuple[str, list[str]]:
    """The other release that the slim SDK at `path` was made from, if it was; and the names that it lacks."""
    sdk = open_sdk(open_tree(path)) if os.path.exists(path) else None
    record = sdk.tree.slim_record if sdk and isinstance(sdk.tree, PlainView) else None
    if not sdk or not record:
        raise SdkgenError(Problem("there is no slim SDK to check", str(path), "run this without --check"))
    found, wanted = record.made_from, original.made_from
    if (found.name, found.version) != (wanted.name, wanted.version):
        return f"{found.name} {found.version}", []
    everything = Needs(original.sdk)
    units = (
        needs.units if needs else {unit for name in original.sdk.paths for unit in everything.units_in(name)}
    )

    def is_there(unit: Unit) -> bool:
        module = sdk.module(unit.module)
        return module is not None and (not unit.name or module.has_block(unit.name))

    missing = (unit for unit in units if unit.module in original.sdk.paths and not is_there(unit))
    # Resources and functions first: the types follow from them.
    ordered = sorted(missing, key=lambda unit: (bool(unit.name), unit))
    return "", [".".join(filter(None, (original.package, *unit))) for unit in ordered]
