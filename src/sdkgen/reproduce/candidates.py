"""Tries a schema with each generator that may have written an SDK."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from sdkgen.reproduce.existing import Generator
from sdkgen.support.errors import SdkgenError

Made = TypeVar("Made")


def workable(
    generators: Sequence[Generator], make: Callable[[Generator], Made], required: bool = True
) -> Iterator[tuple[Generator, Made]]:
    """Skips the releases that cannot generate the schema. If `required`, it is an error that none can."""
    failures = []
    for generator in generators:
        try:
            made = make(generator)
        except SdkgenError as failure:
            failures.append(failure)
        else:
            yield generator, made
    if required and len(failures) == len(generators):
        raise failures[0]
