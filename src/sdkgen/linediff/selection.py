"""`--include` and `--exclude`."""

import re
from collections.abc import Sequence
from fnmatch import translate

from sdkgen.support.errors import Problem


class FileSelection:
    """A glob selects a path if it matches a run of whole names in it. A leading `/` ties it to the top."""

    def __init__(self, include: Sequence[str] = (), exclude: Sequence[str] = ()) -> None:
        self._globs = include
        self._include = _matcher(include) if include else None
        self._exclude = _matcher(exclude) if exclude else None

    def __call__(self, path: str) -> bool:
        wrapped = f"/{path}/"
        if self._exclude and self._exclude.match(wrapped):
            return False
        return not self._include or bool(self._include.match(wrapped))

    def warnings(self, paths: Sequence[str]) -> list[Problem]:
        """About globs that may be mistyped, and so leave out more than was meant."""
        if not any(map(self, paths)):
            return [Problem("--include and --exclude leave no file to compare", warning=True)]
        idle = [glob for glob in self._globs if not any(map(FileSelection([glob]), paths))]
        return [Problem(f"--include {glob} matches no file", warning=True) for glob in idle]


def _matcher(globs: Sequence[str]) -> re.Pattern[str]:
    patterns = []
    for glob in globs:
        start = "/" if glob.startswith(("/", "./")) else "*/"
        glob = glob.removeprefix("./").strip("/")
        # `**/` may also stand for no folder at all.
        patterns += [translate(f"{start}{form}/*") for form in {glob, glob.replace("**/", "")}]
    return re.compile("|".join(patterns))
