"""The fast path: shows libcst each kind of line once, and only the classes where scope could matter.

With strings and comments masked and other names blanked, the lines of generated code that mention
`builtins` or `property` have a few dozen shapes. The codemod confirms the obvious edit once per shape.
A top-level class or function with any other mention goes to the codemod as it stands, and a module
with a string that may be a quoted type goes there whole.
"""

import keyword
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain, pairwise, zip_longest

from sdkgen.codemod.docstrings import with_private_types
from sdkgen.codemod.refusal import CannotRewrite
from sdkgen.codemod.whole import rewrite_module
from sdkgen.sdk.syntax.literals import COMMENT, LONG_STRING, SHORT_STRING

_MASK = "\0"  # cannot occur in a module that parses
_LITERAL = re.compile(f"({LONG_STRING}|{SHORT_STRING}|{COMMENT})")
_FORMAT_PREFIX = re.compile(r"\0(?:(?<=[fFtT]\0)|(?<=[fFtT][rR]\0))")  # the mask first, to search quickly
_BARE_FIELDS_ONLY = re.compile(r"(?>[^{}]++|\{(?!_?builtins|copy)\w*\})*+")
_LONE_RETURN = re.compile(r"\r(?!\n)")
_BLOCK_START = re.compile(r"\n(?>@.*\n)*+(?:class|def) ")
_HEADER_IMPORT = re.compile(r"^(?<!\\\n)(?<!\\\r\n)(import (?:builtins|copy)\r?\n)", re.MULTILINE)
_MENTION = re.compile(r"\b(?:_?builtins|property|copy)\b")
_OBVIOUS = re.compile(r"builtins(?<=[ \[(]builtins)(?=\.\w)")
_PROPERTY_AS_OPERAND = re.compile(r"@property\r?\n(?!\s*(?:@|def ))")
_BLANKED = re.compile(r"\w+")
_KEPT = {word: word for word in (*keyword.kwlist, "builtins", "_builtins", "property", "copy")}
# What goes before and after a line to make it a statement.
_FRAMES = (
    ("", ""),
    ("", " pass"),
    ("", "\ndef x(): pass"),
    ("", "): pass"),
    ("def x(", "): pass"),
    ("def x(", " pass"),
)
_CUT = "#\x01\n"
_PROBE = "@property\ndef x(x: builtins.x): pass\n"
_REWRITTEN_PROBE = "@_builtins.property\ndef x(x: _builtins.x): pass\n"


class _NeedsWholeModule(Exception):
    pass


def rewrite_by_shapes(parts: list[str], generated: bool, keep_name: bool = False) -> str:
    """The same result as `rewrite_module`, for a module that parses, cut between top-level statements."""
    try:
        if len(parts) > 1 and not parts[-1].endswith(("\n", "\r")):
            return _rewrite_pieces([*parts[:-1], parts[-1] + "\n"], generated, keep_name).removesuffix("\n")
        return _rewrite_pieces(parts, generated, keep_name)
    except (_NeedsWholeModule, CannotRewrite):  # a refusal needs its line in the whole module
        return rewrite_module("".join(parts), generated, keep_name)


def _rewrite_pieces(parts: list[str], generated: bool, keep_name: bool) -> str:
    if any(map(_is_irregular, parts)):
        raise _NeedsWholeModule
    pieces: list[str] = []
    shown: list[int] = []
    imported = False
    for masked, literals, in_header in _masked_pieces(parts):
        is_import = in_header and _HEADER_IMPORT.fullmatch(masked)
        imported |= bool(is_import) and "builtins" in masked
        piece = None if is_import else _rewrite_obvious(masked, literals)
        if not is_import and (in_header if piece is None else not imported and "_builtins" in piece):
            raise _NeedsWholeModule
        if piece is None:
            shown.append(len(pieces))
        pieces.append(_unmasked(masked, literals) if piece is None else piece)
    # The probe stands for the lines that the codemod does not see: what it sees must not rebind their names.
    excerpt = _CUT.join([*(pieces[index] for index in shown), _PROBE])
    *results, probe = _rewrite_excerpt(excerpt, generated, keep_name).split(_CUT)
    if not imported or probe != _REWRITTEN_PROBE:
        raise _NeedsWholeModule
    for index, result in zip(shown, results, strict=True):
        pieces[index] = result
    return "".join(pieces)


def _is_irregular(text: str) -> bool:
    return not text.endswith("\n") or _CUT in text or ("\r" in text and bool(_LONE_RETURN.search(text)))


@lru_cache(maxsize=4)
def _rewrite_excerpt(excerpt: str, generated: bool, keep_name: bool) -> str:
    return rewrite_module(excerpt, generated, keep_name, is_excerpt=True)


def _masked_pieces(parts: list[str]) -> Iterator[tuple[str, list[str], bool]]:
    """The header, cut around its two imports, then each top-level class or function with what follows it."""
    for number, part in enumerate(parts):
        tokens = _LITERAL.split(part)
        masked, literals = _MASK.join(tokens[::2]), tokens[1::2]
        starts = _block_starts(masked)
        blocks = [masked[start:end] for start, end in pairwise([0, *starts, len(masked)])]
        header = [] if number else _HEADER_IMPORT.split(blocks.pop(0))
        used = 0
        for position, piece in enumerate(header + blocks):
            count = piece.count(_MASK)
            yield piece, literals[used : used + count], position < len(header)
            used += count


def _block_starts(masked: str) -> list[int]:
    """All but one at the very start, which keeps its decorators."""
    opening = _BLOCK_START.match("\n" + masked)
    found = _BLOCK_START.finditer(masked, opening.end() if opening else 0)
    return [match.start() + len("\n") for match in found]


def _unmasked(masked: str, literals: list[str]) -> str:
    return "".join(chain.from_iterable(zip_longest(masked.split(_MASK), literals, fillvalue="")))


def _rewrite_obvious(masked: str, literals: list[str]) -> str | None:
    """None if the piece has a mention whose meaning may depend on what is around it."""
    for match in _FORMAT_PREFIX.finditer(masked):
        # From Python 3.12 a field may hold quotes, so even the end of such a string is in doubt.
        if not _BARE_FIELDS_ONLY.fullmatch(literals[masked.count(_MASK, 0, match.start())]):
            raise _NeedsWholeModule
    lines = masked.split("\n")
    for number, line in enumerate(lines):
        if "builtins" in line or "property" in line or "copy" in line:
            if (rewritten := _rewrite_line(line)) is None:
                return None
            lines[number] = rewritten
    docstrings = None if _PROPERTY_AS_OPERAND.search(masked) else _rewrite_docstrings(masked, literals)
    return None if docstrings is None else _unmasked("\n".join(lines), docstrings)


def _rewrite_docstrings(masked: str, literals: list[str]) -> list[str] | None:
    """None if a string that is no docstring has a mention: it may be a quoted type."""
    code = masked.split(_MASK)
    rewritten = literals.copy()
    depth = counted = 0
    for index, literal in enumerate(literals):
        if (
            not ("builtins" in literal or ("copy" in literal and _MENTION.search(literal)))
            or literal[0] == "#"
        ):
            continue
        before = "".join(code[counted : index + 1])
        depth += sum(map(before.count, "([{")) - sum(map(before.count, ")]}"))
        counted = index + 1
        opens_line = code[index].rstrip(" \t").endswith("\n") and not code[index].rstrip().endswith("\\")
        if depth or not opens_line or not code[index + 1].startswith(("\n", "\r\n")):
            return None
        rewritten[index] = with_private_types(literal)
    return rewritten


@lru_cache(maxsize=4096)
def _rewrite_line(line: str) -> str | None:
    shape = _BLANKED.sub(lambda word: _KEPT.get(word[0], "x"), line.strip())
    return _obvious_edit(line) if _is_obvious(shape) else None


def _obvious_edit(line: str) -> str:
    code = line.strip()
    return line.replace(
        code, "@_builtins.property" if code == "@property" else _OBVIOUS.sub("_builtins", code)
    )


@lru_cache(maxsize=4096)
def _is_obvious(shape: str) -> bool:
    """Whether the obvious edit covers every mention in a line of this shape, and the codemod makes it too."""
    if shape != "@property" and _MENTION.search(_OBVIOUS.sub("", shape)):
        return False
    if not _MENTION.search(shape):
        return True
    statement = shape.replace(_MASK, '""')
    for before, after in _FRAMES:
        try:
            result = rewrite_module(f"import builtins\n{before}{statement}{after}\n", generated=False)
        except CannotRewrite:
            continue
        return result == f"import builtins as _builtins\n{before}{_obvious_edit(statement)}{after}\n"
    return False
