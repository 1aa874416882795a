"""Regular expressions that cost nothing until they are used.

A group that repeats possessively is written `(?>...)*+`: Python before 3.11.5 mismatches `(?:...)*+`.
"""

import re
from typing import cast


class _Deferred:
    def __init__(self, source: str) -> None:
        self._source = source

    def __getattr__(self, name: str) -> object:
        method = getattr(re.compile(self._source), name)
        setattr(self, name, method)
        return method


def pattern(source: str) -> re.Pattern[str]:
    """Like `re.compile`, but compiled at first use: most runs need few of this package's patterns."""
    return cast("re.Pattern[str]", _Deferred(source))
