"""Reads what, beside the schema, decides an SDK's bytes: what `generate` and `check` share."""

import os
from pathlib import Path
from warnings import catch_warnings

from sdkgen.codegen.options import Options
from sdkgen.dialects import OWN_TOOL, dialect_for
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.text_files import read_text
from sdkgen.tree import MODULE_SUFFIXES, open_tree


def read_options(
    release: str | None, tool_name: str | None, overlay: str | None, readme: str | None
) -> tuple[Options, list[Problem]]:
    """From the values of `--dialect`, `--tool-name`, `--overlay` and `--readme`. Also gives warnings."""
    warnings: list[Problem] = []
    dialect = dialect_for(release, tool_name or None)
    overlays = _read_overlays(overlay, dialect.mended, warnings) if overlay else {}
    text = read_text(readme) if readme else None
    return Options(dialect=dialect, tool_name=tool_name or OWN_TOOL, overlays=overlays, readme=text), warnings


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
