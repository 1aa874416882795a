"""Lets long work say how far it is. Only the command line listens."""

from collections.abc import Callable
from contextvars import ContextVar

listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)


def report(label: str, done: int, total: int) -> None:
    if listen := listener.get():
        listen(label, done, total)
