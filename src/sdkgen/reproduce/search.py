"""The search for the generator that gives an SDK's bytes: try each, and keep the closest."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeVar

from sdkgen.support.errors import SdkgenError

Candidate = TypeVar("Candidate")
Attempt = TypeVar("Attempt")
Made = TypeVar("Made")

_PROBED_FILES = 12


def closest(
    candidates: Iterable[Candidate],
    attempt: Callable[[Candidate], Attempt],
    distance: Callable[[Attempt], int],
    might_improve: Callable[[Candidate, Attempt], bool] = lambda candidate, best: True,
    best: Attempt | None = None,
) -> Attempt:
    """The first attempt that is least distant, starting from `best` if there is one already.

    An attempt is costly, so a candidate gets one only if it `might_improve` on the best so far.
    """
    for candidate in candidates if best is None or distance(best) else ():
        if best is None:
            best = attempt(candidate)
        elif might_improve(candidate, best):
            best = min(best, attempt(candidate), key=distance)
        if not distance(best):
            break
    assert best is not None
    return best


def probed(paths: Sequence[str]) -> Sequence[str]:
    """A few, evenly spread, that are enough to show whether another generator does better."""
    return paths[:: len(paths) // _PROBED_FILES + 1]


def workable(
    candidates: Sequence[Candidate], make: Callable[[Candidate], Made], required: bool = True
) -> Iterator[Made]:
    """Skips the releases that cannot generate the schema. If `required`, it is an error that none can."""
    failures = []
    for candidate in candidates:
        try:
            made = make(candidate)
        except SdkgenError as failure:
            failures.append(failure)
        else:
            yield made
    if required and len(failures) == len(candidates):
        raise failures[0]
