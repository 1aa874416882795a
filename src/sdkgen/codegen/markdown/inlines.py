"""Reprints the prose of one block. Only code spans, links, line ends and references ever change."""

from bisect import bisect_left
from collections.abc import Callable

from sdkgen.codegen.markdown.links import inline_target, normal_label
from sdkgen.codegen.markdown.syntax import SPACE, TAG
from sdkgen.support.patterns import pattern

RefNamer = Callable[[str], str]

# Part of a line that is printed as written, whatever stands around it.
STABLE_PIECE = (
    r"(?>[^\n\r`\]\\<{]++|`(?![ `])[^`\n\r]++(?<! )`(?!`)|\](?!\(|\[\s*\])|\]\([^\x00- ()<`\\\x7f]*+\)"
    r"|\\[^\n\r]|\{(?!\{%)|<(?![A-Za-z/!?0-9])|<[-\w/ ]*+>)"
)
_STABLE = pattern(rf"(?>{STABLE_PIECE}|(?<![ \t])\n)*+")
_TOKEN = pattern(r"\\[!-~]|`+|!?\[|\]|<|\{\{%|\n")
_BACKTICKS = pattern(r"`+")
_TAG_OR_AUTOLINK = pattern(
    rf"{TAG}|<[A-Za-z][-+.A-Za-z0-9]{{1,32}}:[^\x00- <>]*+>|<[-\w.!#$%&'*+/=?^`{{|}}~]++@[-.A-Za-z0-9]++>"
    r"|<!---->|<!--(?!-?>)(?>-?[^-])++-->"
    r"|<\?.{0,200}?\?>|<![A-Z]++[ \t][^>\n]{0,200}+>|<!\[CDATA\[[\s\S]{0,200}?\]\]>"
)
_REFERENCE = pattern(r"\{\{%[ \t]*+ref[ \t]++((?>[^\s%{]|%(?!\}\})|\{(?!\{))++)[ \t]*+%\}\}")
_LABEL = pattern(r"(?s)\[((?>[^\[\]\\]|\\.){0,999}+)\]")


def print_inlines(text: str, labels: frozenset[str], resolve: RefNamer | None) -> str:
    """`text` as upstream prints it; `labels` are the link labels that the document defines."""
    if _STABLE.fullmatch(text):
        return text
    return _Prose(text, labels, resolve).printed()


class _Prose:
    def __init__(self, text: str, labels: frozenset[str], resolve: RefNamer | None) -> None:
        self._text = text
        self._labels = labels
        self._resolve = resolve
        self._parts: list[str] = []
        self._copied = 0
        self._brackets: list[tuple[int, bool]] = []  # where each open one's text starts; whether of an image
        self._last_link = -1
        self._runs: dict[int, list[int]] = {}  # where the backtick runs of each length start

    def printed(self) -> str:
        text = self._text
        position = 0
        while token := _TOKEN.search(text, position):
            start, end = token.span()
            first = text[start]
            if first == "`":
                end = self._code_span(start, end)
            elif first == "\n":
                self._line_end(position, start)
            elif first == "]":
                end = self._link_end(end)
            elif first in "![":
                self._brackets.append((end, first == "!"))
            elif first == "<" and (tag := _TAG_OR_AUTOLINK.match(text, start)):
                end = tag.end()
            elif first == "{" and self._resolve and (reference := _REFERENCE.match(text, start)):
                end = self._replace(start, reference.end(), self._resolve(reference[1]))
            position = end
        return "".join(self._parts) + text[self._copied :]

    def _replace(self, start: int, end: int, new: str) -> int:
        self._parts += (self._text[self._copied : start], new)
        self._copied = end
        return end

    def _line_end(self, start: int, end: int) -> None:
        tail = self._text[start:end].removesuffix("\r")
        hard = tail.endswith(("\\", "  "))
        kept = tail.removesuffix("\\")
        if kept.strip(SPACE) or self._text[start - 1 : start] != "\n":
            kept = kept.rstrip(SPACE)
        self._replace(start + len(kept), end, "\\" if hard else "")

    def _code_span(self, start: int, end: int) -> int:
        if not self._runs:
            for run in _BACKTICKS.finditer(self._text):
                self._runs.setdefault(len(run[0]), []).append(run.start())
        closers = self._runs.get(end - start, [])
        index = bisect_left(closers, end)
        if index == len(closers):
            return end
        closer = closers[index]
        code = self._text[end:closer]
        first_line, newline, rest = code.partition("\n")
        if newline and not first_line.strip(SPACE):
            code = rest
        if code.strip(SPACE):
            if code[0] == " " == code[-1]:
                code = code[1:-1]
            if code[0] in " `" or (code[-1] in " `" and "\n" not in code):
                code = f" {code} "
        return self._replace(end, closer, code) + end - start

    def _link_end(self, end: int) -> int:
        if not self._brackets:
            return end
        start, image = self._brackets.pop()
        if not image and start <= self._last_link:
            return end
        text = self._text
        if text.startswith("(", end) and (target := inline_target(text, end + 1)):
            after = self._replace(end + 1, *target)
        elif not self._labels:
            return end
        else:
            label = _LABEL.match(text, end)
            name = label[1] if label and label[1].strip(SPACE) else text[start : min(end - 1, start + 1000)]
            if normal_label(name) not in self._labels:
                return end
            after = label.end() if label else end
            if label and not label[1].strip(SPACE):
                self._replace(end, after, "")
        if not image:
            self._last_link = start - 1
        return after
