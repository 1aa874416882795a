"""Renders the templates of SDKs and projects. What a template renders is final: nothing reformats it."""

import marshal
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.util import source_hash
from pathlib import Path
from types import CodeType
from typing import Any

from platformdirs import user_cache_path

from sdkgen.support.atomic import replace_file
from sdkgen.support.data import data_folder


def render(template: str, **context: Any) -> str:
    pieces: list[str] = []
    _templates()[template](pieces.append, **context)
    return "".join(pieces)


def template_sources() -> dict[str, str]:
    """Those of reports are left to Jinja itself, which escapes HTML."""
    folder = data_folder("templates")
    files = {path.relative_to(folder).as_posix(): path for path in sorted(folder.rglob("*.jinja"))}
    return {name: path.read_text("utf-8") for name, path in files.items() if not name.startswith("report/")}


@cache
def _templates() -> dict[str, Callable[..., None]]:
    module: dict[str, Any] = {}
    exec(_compiled(template_sources()), module)
    return dict(module["TEMPLATES"])


def _compiled(sources: dict[str, str]) -> CodeType:
    """Kept between runs. It is code, so it stays out of SDKGEN_CACHE_DIR, which others may share."""
    compiler = Path(__file__).with_name("template_compiler.py").read_bytes()
    digest = source_hash(repr(sources).encode() + compiler).hex()  # it differs by Python's version too
    kept = user_cache_path("sdkgen") / "templates" / digest
    with suppress(OSError, EOFError, ValueError, TypeError):
        if isinstance(code := marshal.loads(kept.read_bytes()), CodeType):
            return code
    from sdkgen.codegen.template_compiler import compile_templates

    code = compile(compile_templates(sources), "<templates>", "exec")
    with suppress(OSError):
        kept.parent.mkdir(parents=True, exist_ok=True)
        replace_file(kept, [marshal.dumps(code)])
    return code
