"""Regular expressions that cost nothing until they are used.

A group that repeats possessively is written `(?>...)*+`: Python before 3.11.5 mismatches `(?:...)*+`.
"""

import re
from typing import AnyStr, cast


class _Deferred:
    def __init__(self, source: str | bytes, flags: int) -> None:
        self._source, self._flags = source, flags

    def __getattr__(self, name: str) -> object:
        method = getattr(re.compile(self._source, self._flags), name)
        setattr(self, name, method)
        return method


def pattern(source: AnyStr, flags: int = 0) -> re.Pattern[AnyStr]:
    """Like `re.compile`, but compiled at first use: most runs need only some of a module's patterns."""
    return cast("re.Pattern[AnyStr]", _Deferred(source, flags))
