"""The Jinja environment. What a template renders is final: nothing reformats it."""

from functools import cache
from typing import Any

import jinja2

from sdkgen.data import data_folder


class _Environment(jinja2.Environment):
    # `a.b` in a template is an attribute and nothing else. Jinja's fallback to `a["b"]` costs a Python
    # call for each of a million lookups.
    getattr = staticmethod(getattr)  # type: ignore[assignment]


@cache
def _environment() -> jinja2.Environment:
    return _Environment(
        loader=jinja2.FileSystemLoader(data_folder("templates")),
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="sdkgen-%s.cache"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)
