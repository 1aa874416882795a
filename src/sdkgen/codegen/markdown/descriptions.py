"""The steps that a description goes through, by dialect."""

from sdkgen.codegen.markdown.blocks import parse
from sdkgen.codegen.markdown.bridge import bridge_text
from sdkgen.codegen.markdown.examples import keep_python_examples
from sdkgen.codegen.markdown.inlines import STABLE_PIECE, Resolver
from sdkgen.codegen.markdown.patterns import pattern
from sdkgen.codegen.markdown.printer import print_blocks
from sdkgen.dialects import Dialect

# Paragraphs of plain prose, which are printed as they were written.
_STABLE_LINE = rf"(?=[A-Za-z(\"']|`[^`]|\*\*[A-Za-z]){STABLE_PIECE}++(?<![ \t])"
_STABLE_TEXT = pattern(rf"(?:{_STABLE_LINE}(?:\n\n(?!\Z)|\n|\Z))++")


class Descriptions:
    """Gives the text that a dialect's docstrings hold for a description, before escaping."""

    def __init__(self, dialect: Dialect, bridged: bool) -> None:
        self._bridged = bridged
        self._normalises = dialect.normalised_text
        self._dialect = dialect
        self._source_final_newline = dialect.source_final_newline

    def filtered(self, text: str, resolve: Resolver | None = None) -> str:
        """For resources, functions, methods, enums and their members: only Python's examples stay."""
        if self._bridged:
            text = bridge_text(text)
        if _STABLE_TEXT.fullmatch(text):
            return self._ended_like(text, text)
        document = parse(text, self._dialect)
        keep_python_examples(document)
        printed = print_blocks(document, None)
        if self._normalises and not _STABLE_TEXT.fullmatch(printed):
            printed = print_blocks(parse(printed, self._dialect), resolve)
        return self._ended_like(text, printed)

    def unfiltered(self, text: str, resolve: Resolver | None = None) -> str:
        """For every other description."""
        if self._bridged and "<" in text:
            text = bridge_text(text)
        if not self._normalises:
            return text
        if _STABLE_TEXT.fullmatch(text):
            return text if self._source_final_newline else self._ended_like(text, text)
        return self._ended_like(text, print_blocks(parse(text, self._dialect), resolve))

    def _ended_like(self, source: str, printed: str) -> str:
        if self._source_final_newline and not source.endswith("\n"):
            return printed.removesuffix("\n")
        return printed + "\n" if printed and not printed.endswith("\n") else printed
