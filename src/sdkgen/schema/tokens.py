"""The `package:module:Name` strings that name types, resources and functions."""

import re
from functools import lru_cache

PROVIDER_PREFIX = "pulumi:providers:"


def schema_module(token: str, module_format: str) -> str:
    """What `module_format` captures from the token's middle part; empty if it does not match."""
    return _capture(token.split(":", 2)[1], module_format)


@lru_cache(maxsize=2**16)
def _capture(middle: str, module_format: str) -> str:
    match = re.search(module_format, middle)
    return (match[1] or "") if match and match.re.groups else ""
