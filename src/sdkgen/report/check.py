"""What `check` found, as text."""

import shlex
from collections.abc import Iterator, Sequence

from sdkgen.linediff import FileDiff
from sdkgen.report.wording import counted, one_line
from sdkgen.reproduce.checking import Checked
from sdkgen.reproduce.drift import UNKNOWN_UTILITIES
from sdkgen.support.listing import first_few

_LINES_PER_FILE = 40
_LINES_IN_ALL = 160
_LINE_BYTES = 300


def check_text(result: Checked, colour: bool = False) -> str:
    """Safe on a terminal, and short however much has drifted, apart from the list of files."""
    lines = [one_line(line) for line in (*notes(result), verdict(result))]
    if result.ok:
        return "\n".join(lines)
    if not result.matching_dialect:
        lines.append("")
        for entry in result.drift:
            remark = f" ({entry.remark})" if entry.remark else ""
            lines.append(one_line(f"  {entry.status:<8}{entry.path}{remark}"))
        lines += _bounded_diffs(result.diffs, colour)
    return "\n".join([*lines, *map(one_line, advice(result))])


def verdict(result: Checked) -> str:
    if result.ok:
        others = len(result.overlays) + len(result.hand_written)
        beside = f", beside {counted(others, 'hand-written module')}" if others else ""
        return f"{result.sdk} is what {result.schema} generates ({counted(result.compared, 'file')}){beside}"
    cause = f": {result.cause}" if result.cause else ""
    return f"{result.sdk} differs from {result.schema} in {counted(len(result.drift), 'file')}{cause}"


def advice(result: Checked) -> Iterator[str]:
    """What to do about the drift. The last line is sdkgen's command."""
    if result.ok:
        return
    if result.matching_dialect:
        default = result.matching_dialect == "none"
        match = "it matches without --dialect" if default else f"--dialect {result.matching_dialect} matches"
        yield f"The only cause is another generator release: {match}."
    yield ""
    if any(entry.remark == UNKNOWN_UTILITIES for entry in result.drift):
        yield "If nobody edited _utilities.py, this sdkgen may be too old for its generator: try a newer one."
        yield "sdkgen has no copy of upstream's file, so the diff is against its own."
        yield ""
    this = " this, naming the folder that the overlays come from" if result.overlays else ""
    if result.generator:
        yield f"To mend it, first rerun the generator that wrote it ({result.generator}), as your build does."
        yield "sdkgen would also replace upstream's _utilities.py, and your next build would undo that."
        yield f"Only if sdkgen is to be your generator, run{this}:"
    else:
        yield f"To mend it, run{this}:"
    yield "  " + shlex.join(result.mend)


def notes(result: Checked) -> Iterator[str]:
    if result.detected:
        yield "Detected: " + shlex.join(word for option in result.detected.items() for word in option if word)
    if result.excluded:
        yield f"Drifted, and excluded: {first_few(result.excluded)}"
    if result.overlays:
        yield f"Taken as overlays: {first_few(result.overlays)}"
    if result.hand_written:
        yield f"Not from the schema, so not compared: {first_few(result.hand_written)}"
    if result.crlf_files:
        yield f"CRLF line ends, as git writes on Windows, are ignored in {counted(result.crlf_files, 'file')}"


def bounded_diff(file: FileDiff, colour: bool = False) -> Iterator[str]:
    from sdkgen.report.diff_text import hunks_text

    lines = file.unified.split(b"\n")[:-1]
    shown = [
        line if len(line) <= _LINE_BYTES else line[:_LINE_BYTES] + b"..." for line in lines[:_LINES_PER_FILE]
    ]
    yield from (one_line(f"--- {file.path} (found)"), one_line(f"+++ {file.path} (generated)"))
    hunks = hunks_text(file._replace(unified=b"\n".join(shown)), colour)
    yield hunks.decode(errors="backslashreplace") or "(binary)"
    if len(lines) > len(shown):
        yield f"... {counted(len(lines) - len(shown), 'more line')}"


def _bounded_diffs(diffs: Sequence[FileDiff], colour: bool) -> Iterator[str]:
    room = _LINES_IN_ALL
    for file in diffs:
        if room <= 0:
            break
        room -= min(file.unified.count(b"\n"), _LINES_PER_FILE)
        yield from ("", *bounded_diff(file, colour))
