"""Where a command's result goes: a file, a pipe, or a pager on a terminal."""

import os
import sys
from collections.abc import Callable, Container, Iterable
from typing import IO, Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

_FORMATS_BY_SUFFIX = {".html": "html", ".json": "json", ".md": "markdown", ".patch": "patch"}


def output_options(command: Command) -> Command:
    """Gives a command `output`, `color` and `no_pager`."""
    output = click.option(
        "--output",
        "-o",
        type=click.Path(dir_okay=False, readable=False),
        callback=lambda context, option, name: None if name == "-" else name,
        metavar="FILE",
        help="Write the report here.",
    )
    choices = click.Choice(("auto", "always", "never"))
    colour = click.option("--color", type=choices, default="auto", help="Default: only on a terminal.")
    no_pager = click.option("--no-pager", is_flag=True, help="Print straight to the terminal.")
    return output(colour(no_pager(command)))


def format_for(given: str | None, output: str | None, choices: Container[str]) -> str:
    """Without `--format`, the extension of `-o` decides."""
    implied = _FORMATS_BY_SUFFIX.get(os.path.splitext(output or "")[1].lower(), "text")
    return given or (implied if implied in choices else "text")


def wants_colour(choice: str = "auto", output: str | None = None) -> bool:
    if choice != "auto":
        return choice == "always"
    return is_terminal(output) and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def is_terminal(output: str | None = None) -> bool:
    return output is None and sys.stdout.isatty()


def protect(output: str | None, *inputs: str | None) -> None:
    """Stops the command, before it does any work, if `-o` names one of its inputs."""
    if output is not None:
        from sdkgen.support.inputs import protect_inputs

        protect_inputs([output], list(filter(None, inputs)))


def emit(chunks: Iterable[bytes], output: str | None = None, *, pager: bool = True) -> None:
    """Writes UTF-8 whatever the locale. A reader that leaves early, as `head` does, is no error."""
    if output is not None:
        _write_file(chunks, output)
    elif pager and is_terminal() and (command := _pager_command()):
        _page(chunks, command)
    else:
        _write_while_read(chunks, sys.stdout.buffer)


def _write_file(chunks: Iterable[bytes], name: str) -> None:
    """An existing file is replaced only by a whole report."""
    from pathlib import Path

    from sdkgen.support.atomic import replace_file

    path = Path(name)
    if path.exists() and not path.is_file():  # a pipe or a device
        with path.open("wb") as stream:
            stream.writelines(chunks)
    else:
        replace_file(path.resolve(), chunks)


def _write_while_read(chunks: Iterable[bytes], stream: IO[bytes]) -> None:
    try:
        stream.writelines(chunks)
        stream.flush()
    except BrokenPipeError:
        # What is still buffered would fail again when the stream is closed.
        nowhere = os.open(os.devnull, os.O_WRONLY)
        os.dup2(nowhere, stream.fileno())
        os.close(nowhere)


def _pager_command() -> list[str] | None:
    import shlex
    import shutil

    command = shlex.split(os.environ.get("PAGER", "less"), posix=os.name == "posix")
    return command if command and shutil.which(command[0]) else None


def _page(chunks: Iterable[bytes], command: list[str]) -> None:
    """As git does. click's pager takes only text, and stops a short report from simply printing."""
    import signal
    import subprocess

    previous = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is the pager's
    try:
        with subprocess.Popen(command, stdin=subprocess.PIPE, env={"LESS": "FRX", **os.environ}) as process:
            assert process.stdin
            _write_while_read(chunks, process.stdin)
    finally:
        signal.signal(signal.SIGINT, previous)
