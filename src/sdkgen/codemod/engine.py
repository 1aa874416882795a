"""What every codemod does: bytes to text, changes to that text, and back. Nothing else of a file changes."""

import re
import tokenize
from collections.abc import Iterable
from typing import TYPE_CHECKING

from sdkgen.codemod.refusal import CannotRewrite

if TYPE_CHECKING:
    import libcst as cst

Splice = tuple[int, int, str]  # start, end, new text

_LINE = re.compile(rb"[^\r\n]*+(?:\r\n?|\n|\Z)")


def decode(source: bytes) -> tuple[str, str]:
    """The text, with its line ends as they are, and the encoding."""
    try:
        encoding, _ = tokenize.detect_encoding((line[0] for line in _LINE.finditer(source)).__next__)
        return source.decode(encoding), encoding
    except UnicodeDecodeError as error:
        line = source.count(b"\n", 0, error.start) + 1
        raise CannotRewrite(f"it is not valid {error.encoding}", line, broken=True) from None
    except (SyntaxError, LookupError) as error:
        raise CannotRewrite(f"Python cannot decode it ({error}); save it as UTF-8", 1, broken=True) from None


def encode(new: str, old: str, source: bytes, encoding: str) -> bytes:
    """`old` is the text of `source`."""
    if new == old:
        return source
    if old.encode(encoding) != source:
        raise CannotRewrite(f"writing it back as {encoding} would change other bytes")
    try:
        return new.encode(encoding)
    except UnicodeEncodeError:
        raise CannotRewrite(f"a new name cannot be written in {encoding}") from None


def parse(text: str) -> "cst.Module":
    import libcst as cst

    try:
        return cst.parse_module(text)
    except cst.ParserSyntaxError as error:
        raise CannotRewrite("libcst cannot parse this line", error.raw_line) from None
    except (cst.CSTValidationError, cst.CSTLogicError, SyntaxError) as error:
        raise CannotRewrite(f"libcst cannot parse it: {error}") from None


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """Changes go into the text, not the tree: libcst does not print all odd white space as it read it.

    Insertions at one place keep their order.
    """
    pieces = []
    done = 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[done:start], new]
        done = max(done, end)
    return "".join(pieces) + text[done:]
