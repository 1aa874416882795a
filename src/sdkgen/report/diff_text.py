"""A diff as text: the title, the list of files, then each file's hunks."""

import re
from collections.abc import Iterable, Iterator, Sequence

import click

from sdkgen.linediff.results import NOT_UTF8, FileDiff, Folded, unusual_bytes
from sdkgen.report import disclosures
from sdkgen.report.safe_text import printable, unprintable
from sdkgen.report.text_style import Style
from sdkgen.report.wording import counted
from sdkgen.support.errors import Problem
from sdkgen.support.listing import first_few
from sdkgen.workflows.diff import Diff

_COLOURED_LINES = {
    sign: click.style("%b", fg=shade).encode()
    for sign, shade in {b"@": "cyan", b"-": "red", b"+": "green"}.items()
}
_SOME_LINES = re.compile(rb"(?s:.{1,65536}).*\n?")  # a list of all would take 50 bytes for each
_MOST_LEFT_OUT = 8


def diff_text(diff: Diff, colour: bool = False, stat: bool = False) -> Iterator[bytes]:
    """UTF-8 that is safe on a terminal, in pieces, since a whole report can run to 100 MB."""
    style = Style(colour)
    yield "\n\n".join("\n".join(section) for section in _sections(diff, style)).encode() + b"\n"
    if stat:
        return
    if diff.unexplained:
        yield f"\n{style('Lines that the generator does not explain', bold=True)}\n".encode()
        yield from _files_text(diff.unexplained, style)
        if diff.files_beyond_unexplained:
            yield f"\n{style('Changes', bold=True)}\n".encode()
    yield from _files_text(diff.files_beyond_unexplained, style)


def hunks_text(file: FileDiff, colour: bool = False) -> bytes:
    """One file's hunks, safe on a terminal."""
    hunks = file.unified
    # CRLF throughout says nothing. Mixed line ends may be the change, and show as `\r`.
    if b"\r" in hunks and not re.search(rb"^[ +-].*(?<!\r)\n(?!\\)", hunks, re.MULTILINE):
        hunks = hunks.replace(b"\r\n", b"\n")
    hunks = printable_bytes(hunks)
    return b"".join([_coloured(lines[0]) for lines in _SOME_LINES.finditer(hunks)]) if colour else hunks


def _coloured(text: bytes) -> bytes:
    forms = _COLOURED_LINES
    return b"\n".join([forms[line[:1]] % line if line[:1] in forms else line for line in text.split(b"\n")])


def printable_bytes(text: bytes) -> bytes:
    """`printable` for UTF-8."""
    if (unusual := unusual_bytes(text)) == NOT_UTF8:
        return printable(text.decode("utf-8", "backslashreplace")).encode()
    for character in unprintable(unusual.decode()):
        text = text.replace(character.encode(), printable(character).encode())
    return text


def _is_harmless(unusual: bytes) -> bool:
    return unusual != NOT_UTF8 and not unprintable(unusual.decode())


def warning_lines(warnings: Iterable[Problem], style: Style) -> list[str]:
    return [
        f"{style('Warning:', fg='yellow')} {style(disclosures.warning_sentence(each))}" for each in warnings
    ]


def _sections(diff: Diff, style: Style) -> Iterator[Sequence[str]]:
    yield [style(diff.title, bold=True)]
    if diff.caveats:
        yield [style(caveat, fg="yellow") for caveat in diff.caveats]
    limitation = disclosures.partial_sentence(disclosures.selection_options(diff)) if diff.is_partial else ""
    if limitation and not diff.api:
        yield [style(limitation, fg="yellow", bold=True)]
    if diff.warnings:
        yield warning_lines(diff.warnings, style)
    if diff.reasons:
        heading = style("Potentially problematic release.", fg="red", bold=True)
        yield [heading, *(style(f"  - {reason}") for reason in diff.reasons)]
    if diff.api:
        from sdkgen.report.findings import findings_text

        yield [findings_text(diff.api, style.colour, limitation).removesuffix("\n")]
    if diff.unexplained is not None:
        yield from _file_list(
            "Files with new lines that the generator does not explain", diff.unexplained, style
        )
    if diff.folded is not None:
        yield from _folded_list(diff.folded, style)
    if diff.files is not None:
        yield from _file_list("Files changed", diff.files, style)
        if diff.left_out:
            names = first_few(diff.left_out, _MOST_LEFT_OUT)
            yield [style(f"Not compared, as only one kind of source has them: {names}", dim=True)]


def _folded_list(folded: Sequence[Folded], style: Style) -> Iterator[Sequence[str]]:
    yield [style("Folded" if folded else "Nothing was folded.", bold=True)]
    if folded:
        yield [
            f"{rule.summary}: {counted(rule.lines, 'line')} in {counted(rule.files, 'file')}"
            for rule in folded
        ]


def _file_list(heading: str, files: Sequence[FileDiff], style: Style) -> Iterator[Sequence[str]]:
    yield [style(f"{heading} ({len(files)})", bold=True)]
    if files:
        yield [_row(file, style) for file in files]


def _row(file: FileDiff, style: Style) -> str:
    row = f"{style(file.title)} {style(f'+{file.added}', fg='green')} {style(f'-{file.removed}', fg='red')}"
    remarks = file.remarks
    return f"{row} {style('(' + ', '.join(remarks) + ')', dim=True)}" if remarks else row


def _files_text(files: Iterable[FileDiff], style: Style) -> Iterator[bytes]:
    for file in files:
        if file.unified:
            yield f"\n{style(file.title, bold=True)}\n\n".encode()
            is_ready = not style.colour and file.unusual is not None and _is_harmless(file.unusual)
            yield file.unified if is_ready else hunks_text(file, style.colour)
