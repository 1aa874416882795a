"""From settings to an SDK that is ready to render: what `generate` and `check` share."""

import os
from pathlib import Path
from warnings import catch_warnings

from sdkgen.codegen.options import Options
from sdkgen.dialects import OWN_TOOL, dialect_for
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import MODULE_SUFFIXES, open_tree
from sdkgen.workflows.settings import Settings, read_text


def generation_options(settings: Settings, warnings: list[Problem]) -> Options:
    tool_name = settings.tool_name or OWN_TOOL
    dialect = dialect_for(settings.dialect, settings.tool_name or None)
    overlays = _read_overlays(settings.overlay, dialect.mended, warnings) if settings.overlay else {}
    readme = read_text(settings.readme) if settings.readme else None
    return Options(dialect=dialect, tool_name=tool_name, overlays=overlays, readme=readme)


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
        if path.endswith(MODULE_SUFFIXES):
            origin = str(Path(folder, path))
            _require_python(files[path], origin)
            if rewrite:
                files[path] = _rewritten(files[path], origin, warnings)
    return files


def _require_python(source: bytes, origin: str) -> None:
    try:
        with catch_warnings(action="ignore"):
            compile(source, origin, "exec", dont_inherit=True)
    except SyntaxError as error:
        raise SdkgenError(
            Problem(f"not valid Python: {error.msg}", f"{origin}:{error.lineno or 1}")
        ) from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise SdkgenError(Problem(f"not valid Python: {error}", origin)) from None


def _rewritten(source: bytes, origin: str, warnings: list[Problem]) -> bytes:
    from sdkgen.codemod import CannotRewrite, rewrite_source

    try:
        return rewrite_source(source)
    except CannotRewrite as refusal:
        where = f"{origin}:{refusal.line}" if refusal.line else origin
        warnings.append(Problem(f"copied unchanged: {refusal.reason}", where, warning=True))
        return source
