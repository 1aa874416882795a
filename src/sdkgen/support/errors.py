"""What sdkgen tells a user about bad input. Any other exception is a bug in sdkgen."""

from collections.abc import Iterable
from typing import NamedTuple


class Problem(NamedTuple):
    """One thing that is wrong: where, what, and what to try."""

    message: str
    where: str = ""  # a file, with a JSON pointer after `#` or a line after `:`
    hint: str = ""
    warning: bool = False

    def __str__(self) -> str:
        lines = [self.where, self.message] if self.where else [self.message]
        if self.hint:
            lines.append(f"hint: {self.hint}")
        return ("warning: " if self.warning else "error: ") + "\n  ".join(lines)


class SdkgenError(Exception):
    """The work could not be done, for the reasons in `problems`."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class InvalidSchemaError(SdkgenError):
    """The schema was read, and breaks the rules of the schema language."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A hint that names the closest known word, or nothing."""
    from difflib import get_close_matches

    matches = get_close_matches(word, list(known), n=1)
    return f"did you mean {matches[0]!r}?" if matches else ""
