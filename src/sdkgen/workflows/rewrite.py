"""`sdkgen.rewrite`: runs the codemod over files and folders."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from sdkgen.output.rewriting import Rewrite, rewrite_modules

if TYPE_CHECKING:
    from sdkgen.linediff import FileDiff


def rewrite(
    *paths: str | os.PathLike[str],
    check: bool = False,
    diff: Callable[["FileDiff"], object] | None = None,
    jobs: int | None = None,
) -> Rewrite:
    """Moves the modules at `paths` from `builtins` to `_builtins`, in place.

    With `check` nothing is written. Nor with `diff`, which is called with the changes of each file in turn.
    """
    return rewrite_modules([os.fspath(path) for path in paths], not check and diff is None, diff, jobs)
