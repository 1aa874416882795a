"""The Python files of a project, without its virtual environments and what git ignores."""

import os
from collections.abc import Callable, Iterator, Set
from pathlib import Path

from sdkgen.distribution.paths import SDK_MARKS, is_package_on_disk
from sdkgen.support.errors import Problem, SdkgenError

_NEVER_SOURCE = frozenset({"__pycache__", "node_modules", "site-packages", "__pypackages__"})
_ENVIRONMENT_SIGNS = ("pyvenv.cfg", "conda-meta")
_IGNORE_FILE = ".gitignore"

Rules = tuple[Callable[[str, bool], bool | None], ...]  # outermost first; None where one has no say


def python_files(path: Path, links: list[str]) -> Iterator[str]:
    """A file or folder that is asked for by name counts even if it is ignored.

    Links to folders are not followed, and are added to `links`.
    """
    if path.is_dir():
        folder = Path(os.path.abspath(path))
        inherited = _rules_above(folder)
        is_ignored = any(_is_ignored(str(each), True, inherited) for each in (folder, *folder.parents))
        yield from _walk(str(folder), () if is_ignored else inherited, links)
    elif not path.exists():
        raise SdkgenError(Problem("no such file or folder", str(path)))
    elif path.suffix.lower() not in (".py", "") or not path.is_file():
        raise SdkgenError(Problem("not a Python file", str(path), "give .py files, or a project's folder"))
    else:
        yield os.path.abspath(path)


def _walk(top: str, inherited: Rules, links: list[str]) -> Iterator[str]:
    pending = [(top, inherited)]
    while pending:
        folder, rules = pending.pop()
        try:
            entries = {entry.name: entry for entry in os.scandir(folder)}
        except OSError as error:
            raise SdkgenError(Problem(f"cannot be read: {error.strerror}", folder)) from None
        if folder != top and _is_installed(entries.keys()):
            continue
        if _IGNORE_FILE in entries:
            rules += _rules_in(Path(folder, _IGNORE_FILE), Path(folder))
        for name, entry in entries.items():
            if entry.is_dir(follow_symlinks=False):
                is_source = not name.startswith(".") and name not in _NEVER_SOURCE
                if is_source and not _is_ignored(entry.path, True, rules):
                    pending.append((entry.path, rules))
            elif entry.is_symlink() and os.path.isdir(entry.path):
                if not is_package_on_disk(entry.path) and not _is_ignored(entry.path, True, rules):
                    links.append(entry.path)
            elif name.endswith(".py") and entry.is_file() and not _is_ignored(entry.path, False, rules):
                yield entry.path


def _is_installed(names: Set[str]) -> bool:
    """Whether a folder with these entries is an environment or a generated SDK."""
    return not names.isdisjoint(_ENVIRONMENT_SIGNS) or names >= SDK_MARKS


def _is_ignored(path: str, is_folder: bool, rules: Rules) -> bool:
    verdicts = (rule(path, is_folder) for rule in reversed(rules))
    return next((verdict for verdict in verdicts if verdict is not None), False)


def _rules_above(folder: Path) -> Rules:
    root = next((each for each in (folder, *folder.parents) if os.path.exists(each / ".git")), None)
    if root is None:
        return ()
    rules = _rules_in(root / ".git/info/exclude", root)
    for parent in reversed(folder.parents):
        if parent.is_relative_to(root):
            rules += _rules_in(parent / _IGNORE_FILE, parent)
    return rules


def _rules_in(file: Path, base: Path) -> Rules:
    if not os.path.isfile(file):
        return ()
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines(file.read_text("utf-8-sig", "replace").splitlines(), backend="simple")
    prefix = os.path.join(base, "")

    def ignores(path: str, is_folder: bool) -> bool | None:
        if not path.startswith(prefix) or path == prefix:
            return None
        return spec.check_file(path.removeprefix(prefix).replace(os.sep, "/") + "/" * is_folder).include

    return (ignores,)
