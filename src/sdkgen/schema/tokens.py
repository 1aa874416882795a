"""The `package:module:Name` strings that name types, resources and functions."""

import re
from functools import lru_cache
from typing import cast

PROVIDER_PREFIX = "pulumi:providers:"
_USUAL_FORMATS = ("(.*)", "(.*)(?:/[^/]*)")


def schema_module(token: str, module_format: str) -> str:
    """What `module_format` captures from the token's middle part; empty if it does not match."""
    return _capture(token.split(":", 2)[1], module_format)


@lru_cache(maxsize=2**16)
def _capture(middle: str, module_format: str) -> str:
    pattern = compiled_format(module_format)
    match = pattern.search(middle)
    return (match[1] or "") if match and pattern.groups else ""


@lru_cache
def compiled_format(module_format: str) -> re.Pattern[str]:
    """Raises ValueError for a bad pattern. RE2 has Go's syntax, and no pattern makes it slow."""
    if module_format in _USUAL_FORMATS:  # these are harmless, and `re` is quicker per call
        return re.compile(module_format)
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False
    try:
        return cast("re.Pattern[str]", re2.compile(module_format, options))
    except re2.error as error:
        raise ValueError(error.args[0].decode(errors="replace")) from None
