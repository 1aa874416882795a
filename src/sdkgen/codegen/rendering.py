"""The Jinja environment. What a template renders is final: nothing reformats it."""

from functools import cache
from typing import Any

import jinja2

from sdkgen.support.data import data_folder


class _Environment(jinja2.Environment):
    # Views are plain records, so `view.name` need not fall back on `view["name"]` in a Python function.
    getattr = staticmethod(getattr)  # type: ignore[assignment]


@cache
def _environment() -> jinja2.Environment:
    environment = _Environment(
        loader=jinja2.FileSystemLoader(data_folder("templates")),
        # Jinja notices a changed template, but not changed settings: count up when these change.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="sdkgen-3-%s.cache"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals.clear()  # they would be copied for each file
    return environment


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def render_bytes(template: str, **context: Any) -> bytes:
    """Encoded piece by piece: one character beyond Latin-1 would double the size of the joined text."""
    return b"".join(map(str.encode, _environment().get_template(template).generate(context)))
