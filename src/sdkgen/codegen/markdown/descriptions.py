"""The steps that a description goes through, by dialect."""

from sdkgen.codegen.markdown.blocks import parse
from sdkgen.codegen.markdown.bridge import bridge_text, has_spans
from sdkgen.codegen.markdown.examples import keep_python_examples
from sdkgen.codegen.markdown.inlines import STABLE_PIECE, RefNamer
from sdkgen.codegen.markdown.printer import print_blocks
from sdkgen.dialects import Dialect
from sdkgen.support.patterns import pattern

# A description that starts with this line is taken as it is.
VERBATIM = "<!-- sdkgen: verbatim -->\n"

# Nearly all text is printed as it was written, and one match is much quicker than a parse. Each piece is a
# line of prose, a heading, the one marked line of a quote or bullet, or a fence that stays.
_PROSE = rf"(?=[^\s\-*+_=#`~><{{\[0-9]|`[^`]|\*\*[A-Za-z]|\[(?!.*\]:)){STABLE_PIECE}++(?<![ \t])"
_STABLE_TEXT = pattern(
    r"(?>(?:(?:#{1,6} (?!.*#)"
    r"|> (?=.*+(?>\n[A-Za-z].*+)*+(?:\n\n|\n?\Z))"
    r"|[-*] (?=.*+(?:\n\n|\n[-*] |\n?\Z))"
    rf")?{_PROSE}"
    r"|```(?:python|sh)\n(?>[^`]++|`(?!``))*+(?<=\n)```)"
    r"(?:\n\n(?!\Z)|\n|\Z))++"
)


class Descriptions:
    """Gives the text that a dialect's docstrings hold for a description, before escaping."""

    def __init__(self, dialect: Dialect, bridged: bool) -> None:
        self._dialect = dialect
        self._bridged = bridged

    def filtered(self, text: str, resolve: RefNamer | None = None) -> str:
        """For resources, functions, methods, enums and their members: only Python's examples stay."""
        if "<" in text:
            if text.startswith(VERBATIM):
                return text.removeprefix(VERBATIM)
            text = self.for_python(text)
        if _STABLE_TEXT.fullmatch(trimmed := text.rstrip("\n")):
            return self._ended_like(text, trimmed)
        document = parse(text, self._dialect)
        keep_python_examples(document)
        printed = print_blocks(document, None)
        if self._dialect.normalised_text and not _STABLE_TEXT.fullmatch(printed):
            printed = print_blocks(parse(printed, self._dialect), resolve)
        return self._ended_like(text, printed)

    def unfiltered(self, text: str, resolve: RefNamer | None = None) -> str:
        """For every other description."""
        if "<" in text:
            if text.startswith(VERBATIM):
                return text.removeprefix(VERBATIM)
            text = self.for_python(text)
        if not self._dialect.normalised_text:
            return text
        if _STABLE_TEXT.fullmatch(text):
            return text if self._dialect.source_final_newline else self._ended_like(text, text)
        if text.endswith("\n\n") and _STABLE_TEXT.fullmatch(trimmed := text.rstrip("\n")):
            return trimmed + "\n"
        return self._ended_like(text, print_blocks(parse(text, self._dialect), resolve))

    def source(self, printed: str, *, filtered: bool) -> str:
        """A description that gives `printed`, which is most often `printed` itself.

        Printing Markdown twice can change it twice. Text that would not survive is marked as verbatim.
        """
        again = (self.filtered if filtered else self.unfiltered)(printed, _unresolved)
        if again == printed or (again == printed + "\n" and not self._dialect.source_final_newline):
            return printed
        return VERBATIM + printed

    def for_python(self, text: str) -> str:
        """Only the bridge's steps, which are all that a deprecation message goes through."""
        # A package that is not bridged has spans where it copied a bridged one's text, and resolves them too.
        return bridge_text(text) if self._bridged or has_spans(text) else text

    def _ended_like(self, source: str, printed: str) -> str:
        if self._dialect.source_final_newline and not source.endswith("\n"):
            return printed.removesuffix("\n")
        return printed + "\n" if printed and not printed.endswith("\n") else printed


def _unresolved(target: str) -> str:
    return ""
