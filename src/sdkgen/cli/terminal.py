"""What every command writes to stderr: problems and progress."""

import os
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import click

from sdkgen.report.safe_text import printable
from sdkgen.support import progress
from sdkgen.support.errors import Problem

_QUIET_SECONDS = 1.0
_REDRAW_SECONDS = 0.1
_CLEAR_LINE = "\r\x1b[K"


def show_problems(problems: Iterable[Problem]) -> None:
    for problem in problems:
        kind, _, rest = printable(str(problem)).partition(":")
        if not os.environ.get("NO_COLOR"):  # click drops the colour unless this is a terminal
            kind = click.style(kind, fg="yellow" if problem.warning else "red", bold=True)
        click.echo(f"{kind}:{rest}", err=True)


@contextmanager
def download_warnings(*sources: str) -> Iterator[list[Problem]]:
    """Collects, for a report, the warnings that downloading `sources` logs. They are still printed."""
    from sdkgen.sources import is_requirement

    warnings: list[Problem] = []
    if not any(map(is_requirement, sources)):
        yield warnings  # without the cost of importing `logging`
        return
    import logging

    def collect(record: logging.LogRecord) -> bool:
        if isinstance(record.msg, Problem):
            warnings.append(record.msg)
        return True

    logger = logging.getLogger("sdkgen")
    logger.addFilter(collect)
    try:
        yield warnings
    finally:
        logger.removeFilter(collect)


@contextmanager
def progress_bar() -> Iterator[None]:
    """Shows the progress of work that has run for over a second, on a terminal only."""
    if not sys.stderr.isatty():
        yield
        return
    next_draw = time.monotonic() + _QUIET_SECONDS
    drawn = False

    def clear() -> None:
        nonlocal drawn
        if drawn:
            click.echo(_CLEAR_LINE, err=True, nl=False)
        drawn = False

    def draw(label: str, done: int, total: int) -> None:
        nonlocal next_draw, drawn
        if done == total:
            clear()
        elif time.monotonic() >= next_draw:
            next_draw, drawn = time.monotonic() + _REDRAW_SECONDS, True
            count = f" {done}/{total}" if total > 1 else ""
            click.echo(f"{_CLEAR_LINE}{label}{count}", err=True, nl=False)

    token = progress.listener.set(draw)
    try:
        yield
    finally:
        progress.listener.reset(token)
        clear()
