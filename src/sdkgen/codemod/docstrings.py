"""The types in a docstring's `:param` lines."""

import re
from functools import lru_cache

MODULE_IN_TYPE = re.compile(r"builtins(?<![\w.]builtins)(?=\.\w)")
_PARAM_TYPE = re.compile(r":param[ \t][^:\r\n]*[ \t](?=[\\*]*\w+:)")
_LINE_OPENING = re.compile(r"""[ \t]*(?:[rRuU]?["']+[ \t]*)?""")


def with_private_types(docstring: str) -> str:
    """`docstring` is source text, quotes included."""

    def rewritten(match: re.Match[str]) -> str:
        start = match.start()
        line_start = docstring.rfind("\n", 0, start) + 1
        line_start = docstring.rfind("\r", line_start, start) + 1 or line_start
        return _private(match[0]) if _LINE_OPENING.fullmatch(docstring, line_start, start) else match[0]

    return _PARAM_TYPE.sub(rewritten, docstring)


@lru_cache(maxsize=1024)
def _private(type_text: str) -> str:
    return MODULE_IN_TYPE.sub("_builtins", type_text)
