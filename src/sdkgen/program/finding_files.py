"""The Python files of a project, without its virtual environments and what git ignores."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

from sdkgen.support.errors import Problem, SdkgenError

_NEVER_SOURCE = frozenset({"__pycache__", "node_modules", "site-packages", "__pypackages__"})
_ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
_GENERATED_SDK_SIGNS = ("pulumi-plugin.json", "_utilities.py")

Rules = tuple[Callable[[Path, bool], bool | None], ...]  # outermost first; None where one has no say


def python_files(path: Path) -> Iterator[Path]:
    """A file or folder that is asked for by name counts even if it is ignored."""
    if path.is_dir():
        folder = Path(os.path.abspath(path))
        inherited = _rules_above(folder)
        is_ignored = any(_is_ignored(each, True, inherited) for each in (folder, *folder.parents))
        yield from _walk(folder, () if is_ignored else inherited)
    elif not path.exists():
        raise SdkgenError(Problem("no such file or folder", str(path)))
    elif path.suffix.lower() not in (".py", "") or not path.is_file():
        raise SdkgenError(Problem("not a Python file", str(path), "give .py files, or a project's folder"))
    else:
        yield Path(os.path.abspath(path))


def _walk(top: Path, inherited: Rules) -> Iterator[Path]:
    pending = [(top, inherited)]
    while pending:
        folder, rules = pending.pop()
        rules += _rules_in(folder / ".gitignore", folder)
        try:
            entries = list(os.scandir(folder))
        except OSError as error:
            raise SdkgenError(Problem(f"cannot be read: {error.strerror}", str(folder))) from None
        for entry in entries:
            path = Path(entry.path)
            if entry.is_dir(follow_symlinks=False):
                if _holds_own_code(path) and not _is_ignored(path, True, rules):
                    pending.append((path, rules))
            elif path.suffix == ".py" and entry.is_file() and not _is_ignored(path, False, rules):
                yield path


def _holds_own_code(folder: Path) -> bool:
    return not (
        folder.name.startswith(".")
        or folder.name in _NEVER_SOURCE
        or any(os.path.exists(folder / sign) for sign in _ENVIRONMENT_SIGNS)
        or all(os.path.exists(folder / sign) for sign in _GENERATED_SDK_SIGNS)
    )


def _is_ignored(path: Path, is_folder: bool, rules: Rules) -> bool:
    verdicts = (rule(path, is_folder) for rule in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _rules_above(folder: Path) -> Rules:
    root = next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)
    if root is None:
        return ()
    rules = _rules_in(root / ".git/info/exclude", root)
    for parent in reversed(folder.parents):
        if parent.is_relative_to(root):
            rules += _rules_in(parent / ".gitignore", parent)
    return rules


def _rules_in(file: Path, base: Path) -> Rules:
    if not os.path.isfile(file):
        return ()
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", "replace").splitlines(), backend="simple")

    def ignores(path: Path, is_folder: bool) -> bool | None:
        if base not in path.parents:
            return None
        return spec.check_file(path.relative_to(base).as_posix() + "/" * is_folder).include

    return (ignores,)
