"""Keeps a command from writing over what it reads."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress

from sdkgen.support.errors import Problem, SdkgenError


def protect_inputs(targets: Iterable[str], inputs: list[str]) -> None:
    """Raises if one of `targets` is, under any name, one of `inputs` or a file in one of them."""
    for target in targets:
        for source in inputs if os.path.isfile(target) else ():
            if is_read_from(target, source):
                where = "a file of the input" if os.path.isdir(source) else "the input"
                hint = "nothing was changed; give -o another name"
                raise SdkgenError(Problem(f"the output would replace {where} {source}", target, hint))


def is_read_from(file: str, source: str) -> bool:
    """`source` is a file, a folder, or `-` for standard input."""
    with suppress(OSError):
        status = os.stat(file)
        if not os.path.isdir(source):
            return os.path.samestat(status, os.fstat(0) if source == "-" else os.stat(source))
        return any(os.path.samestat(status, other) for other in _files_in(source))
    return False


def _files_in(folder: str) -> Iterator[os.stat_result]:
    for parent, _, names in os.walk(folder):
        for name in names:
            with suppress(OSError):  # a link to nothing
                yield os.stat(os.path.join(parent, name))
