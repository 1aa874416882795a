"""From settings to an SDK that is ready to render: what `generate` and `check` share."""

import os
from collections.abc import Iterable
from pathlib import Path

from sdkgen.codegen.options import Options
from sdkgen.dialects import OWN_TOOL, dialect_for
from sdkgen.errors import Problem, SdkgenError
from sdkgen.tree import Tree, open_tree
from sdkgen.workflows.settings import Settings, read_text

_POOL_PAYS_FROM_BYTES = 3_000_000


def generation_options(settings: Settings, warnings: list[Problem]) -> Options:
    tool_name = OWN_TOOL if settings.tool_name is None else settings.tool_name
    if not tool_name.strip() or not tool_name.isprintable():
        raise SdkgenError(Problem(f"the tool name {tool_name!r} is not one line of text"))
    dialect = dialect_for(settings.dialect, settings.tool_name)
    overlays = _read_overlays(settings.overlay, dialect.mended, warnings) if settings.overlay else {}
    readme = read_text(settings.readme) if settings.readme else None
    return Options(dialect=dialect, tool_name=tool_name, overlays=overlays, readme=readme)


def share_out(sdk: Tree, paths: Iterable[str], jobs: int | None) -> tuple[list[str], int | None]:
    """The paths, largest first, and how many processes should render them."""
    sizes = {path: sdk.size_hint(path) for path in paths}
    if jobs is None and sum(sizes.values()) < _POOL_PAYS_FROM_BYTES:
        jobs = 1
    return sorted(sizes, key=sizes.__getitem__, reverse=True), jobs


def _read_overlays(folder: str, rewrite: bool, warnings: list[Problem]) -> dict[str, bytes]:
    if not os.path.isdir(folder):
        raise SdkgenError(Problem("no such folder", folder, "--overlay takes a folder of hand-written files"))
    tree = open_tree(folder)
    if tree.oddities:
        hint = "put the file itself there"
        message = "an overlay must be a regular file, not a link or a device"
        raise SdkgenError(*(Problem(message, str(Path(folder, odd.path)), hint) for odd in tree.oddities))
    files = dict(tree)
    for path in files:
        if rewrite and path.endswith((".py", ".pyi")):
            files[path] = _rewritten(files[path], str(Path(folder, path)), warnings)
    return files


def _rewritten(source: bytes, origin: str, warnings: list[Problem]) -> bytes:
    from sdkgen.codemod import CannotRewrite, rewrite_source

    try:
        return rewrite_source(source)
    except CannotRewrite as refusal:
        where = f"{origin}:{refusal.line}" if refusal.line else origin
        if refusal.broken:
            raise SdkgenError(Problem(refusal.reason, where)) from None
        warnings.append(Problem(f"copied unchanged: {refusal.reason}", where, warning=True))
        return source
