"""Markdown that GitHub accepts as one comment, in which a package's text stays text."""

import html
import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sdkgen.linediff.results import FileDiff
from sdkgen.report.diff_text import hunks_text
from sdkgen.report.disclosures import warning_sentence
from sdkgen.report.wording import counted, one_line
from sdkgen.support.errors import Problem

LIMIT = 65_000  # bytes; GitHub's limit is 65,536 characters, and a bot may add a line
MOST_OPEN_ROWS = 25
_SECTION_RESERVE = 250  # enough for the markup around a section, and for saying what it left out
_LONGEST_VALUE = 600
_LONGEST_EXCERPT = 6_000

_CODE = re.compile(r"`([^`]+)`")
_WORD = re.compile(r"(?:`[^`]+`|\S)+")
# Markup, and what GitHub turns into a link, a mention or an emoji.
_ACTIVE = re.compile(
    r"""[^\w.,;:'"()?!/%+=→…\0-]|_|:[^\0]|www\.|GH-\d|\0\0|^[-+=]|^\d+[.)]$""", re.IGNORECASE
)


class Section(NamedTuple):
    heading: str
    entries: Iterable[str] = ()  # whole lines, taken only while there is room
    total: int = 0
    noun: str = ""
    collapsed: bool = False
    note: str = ""  # stands above the entries

    @property
    def is_shown(self) -> bool:
        return bool(self.total or not self.noun)


def code(text: str) -> str:
    """`text` as one code span, whatever it holds."""
    text = _clipped(text)
    ticks = _longer_backticks(text, 1)
    pad = " " if not text or text[0] in "` " or text[-1] in "` " else ""
    return f"{ticks}{pad}{text}{pad}{ticks}"


def prose(text: str) -> str:
    """A sentence with `code` in it. A word that Markdown would act on is shown as code too."""

    def inert(word: re.Match[str]) -> str:
        return code(_CODE.sub(r"\1", word[0])) if _ACTIVE.search(_CODE.sub("\0", word[0])) else word[0]

    return _WORD.sub(inert, _clipped(text).strip())


def file_row(file: FileDiff) -> str:
    remarks = [file.status] * (file.status in ("added", "removed")) + file.remarks
    return f"- {code(file.title)} +{file.added:,} −{file.removed:,}" + f" ({', '.join(remarks)})" * bool(
        remarks
    )


def hunks_section(heading: str, files: Sequence[FileDiff]) -> Section:
    """Each file's hunks. If they cannot all fit, a long one is cut so that it leaves room for others."""
    files = [file for file in files if file.unified]
    longest = LIMIT if sum(len(file.unified) for file in files) < LIMIT * 3 // 4 else _LONGEST_EXCERPT
    return Section(heading, (_hunks(file, longest) for file in files), len(files), "file")


def warnings_section(warnings: Sequence[Problem]) -> Section:
    entries = [f"- {prose(warning_sentence(warning))}" for warning in warnings]
    collapsed = len(entries) > MOST_OPEN_ROWS
    return Section("⚠️ Warnings from sdkgen", entries, len(entries), "warning", collapsed)


def size_of(sections: Sequence[Section]) -> int:
    """The room that the sections take if nothing is left out. Their entries have to be lists."""
    entries = (entry for section in sections for entry in section.entries)
    return _reserved(sections) + sum(len(entry.encode()) + 1 for entry in entries)


def room_between(earlier: Sequence[Section], later: Sequence[Section]) -> int:
    return LIMIT - size_of(earlier) - _reserved(later) - 2 * _SECTION_RESERVE


def document(sections: Sequence[Section]) -> str:
    """The sections in order, under `LIMIT`. Earlier ones get the room, and each says what it left out."""
    sections = [section for section in sections if section.is_shown]
    parts = []
    room = LIMIT - _reserved(sections)
    for section in sections:
        lines = []
        for entry in section.entries:
            if (size := len(entry.encode()) + 1) > room:
                break
            room -= size
            lines.append(entry)
        if (left_out := section.total - len(lines)) > 0:
            lines.append(f"\n_Left out to fit a comment: {counted(left_out, section.noun)}._")
        body = "\n".join([section.note, "", *lines]).strip("\n")
        if section.collapsed:
            parts.append(f"<details><summary><b>{section.heading}</b></summary>\n\n{body}\n\n</details>")
        else:
            parts += filter(None, (f"### {section.heading}" if section.noun else section.heading, body))
    return "\n\n".join(parts) + "\n"


def _reserved(sections: Iterable[Section]) -> int:
    return sum(
        len((each.heading + each.note).encode()) + _SECTION_RESERVE for each in sections if each.is_shown
    )


def _hunks(file: FileDiff, longest: int) -> str:
    whole = shown = file.unified
    if len(shown) > longest:
        shown = shown[: shown.rfind(b"\n", 0, longest) + 1]
    text = hunks_text(file._replace(unified=shown)).decode()
    fence = _longer_backticks(text, 3)
    cut = whole.count(b"\n", len(shown))
    note = f"_Left out to fit a comment: {counted(cut, 'more line')}._\n\n" if cut else ""
    summary = f"<code>{html.escape(_clipped(file.title))}</code> +{file.added:,} −{file.removed:,}"
    return f"<details><summary>{summary}</summary>\n\n{fence}diff\n{text}{fence}\n\n{note}</details>\n"


def _clipped(text: str) -> str:
    return one_line(text if len(text) <= _LONGEST_VALUE else text[:_LONGEST_VALUE] + "…")


def _longer_backticks(text: str, least: int) -> str:
    return "`" * max([least, *(len(run) + 1 for run in re.findall("`+", text))])
