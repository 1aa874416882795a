"""What `check` found, as text."""

import shlex
from collections.abc import Iterator, Sequence

from sdkgen.linediff import FileDiff
from sdkgen.report.wording import counted, one_line
from sdkgen.reproduce.checking import Checked
from sdkgen.support.listing import first_few

_LINES_PER_FILE = 40
_LINES_IN_ALL = 160
_LINE_BYTES = 300


def check_text(result: Checked, colour: bool = False) -> str:
    """Safe on a terminal, and short however much has drifted, apart from the list of files."""
    lines = [one_line(note) for note in _notes(result)]
    if result.ok:
        verdict = f"{result.sdk} is what {result.schema} generates ({counted(result.compared, 'file')})"
        if others := len(result.overlays) + len(result.hand_written):
            verdict += f", beside {counted(others, 'hand-written module')}"
        return "\n".join([*lines, one_line(verdict)])
    verdict = f"{result.sdk} differs from {result.schema} in {counted(len(result.drift), 'file')}"
    lines.append(one_line(f"{verdict}: {result.cause}" if result.cause else verdict))
    if result.matching_dialect:
        default = result.matching_dialect == "none"
        match = "it matches without --dialect" if default else f"--dialect {result.matching_dialect} matches"
        lines.append(f"The only cause is another generator release: {match}.")
    else:
        lines.append("")
        for entry in result.drift:
            remark = f" ({entry.remark})" if entry.remark else ""
            lines.append(one_line(f"  {entry.status:<8}{entry.path}{remark}"))
        lines += _bounded_diffs(result.diffs, colour)
    advice = " this, naming the folder that the overlays come from" if result.overlays else ""
    return "\n".join([*lines, "", f"To mend it, run{advice}:", one_line("  " + shlex.join(result.mend))])


def _notes(result: Checked) -> Iterator[str]:
    if result.detected:
        yield "Detected: " + shlex.join(word for option in result.detected.items() for word in option if word)
    if result.overlays:
        yield f"Taken as overlays: {first_few(result.overlays)}"
    if result.hand_written:
        yield f"Not from the schema, so not compared: {first_few(result.hand_written)}"
    if result.crlf_files:
        yield f"CRLF line ends, as git writes on Windows, are ignored in {counted(result.crlf_files, 'file')}"


def _bounded_diffs(diffs: Sequence[FileDiff], colour: bool) -> Iterator[str]:
    room = _LINES_IN_ALL
    for file in diffs:
        if room <= 0:
            break
        from sdkgen.report.diff_text import hunks_text

        lines = file.unified.split(b"\n")[:-1]
        shown = [
            line if len(line) <= _LINE_BYTES else line[:_LINE_BYTES] + b"..."
            for line in lines[:_LINES_PER_FILE]
        ]
        room -= len(shown)
        yield from ("", one_line(f"--- {file.path} (found)"), one_line(f"+++ {file.path} (generated)"))
        hunks = hunks_text(file._replace(unified=b"\n".join(shown)), colour)
        yield hunks.decode(errors="backslashreplace") or "(binary)"
        if len(lines) > len(shown):
            yield f"... {counted(len(lines) - len(shown), 'more line')}"
