"""The files around a program: Pulumi.yaml, its stacks' settings, its locks and its virtual environments."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

from sdkgen.sources.environments import Environment
from sdkgen.sources.pins import Pin, read_pins
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.graph import reachable
from sdkgen.support.text_files import read_text
from sdkgen.tree.base import PYPROJECT

PROJECT_FILES = ("Pulumi.yaml", "Pulumi.yml")
STACK_FILE = re.compile(r"Pulumi(?:\..+)?\.ya?ml")
UV_LOCK, POETRY_LOCK, PDM_LOCK, PIPENV_LOCK = "uv.lock", "poetry.lock", "pdm.lock", "Pipfile.lock"

_LOCKS = (UV_LOCK, POETRY_LOCK, "pylock.toml", "pylock.*.toml", PDM_LOCK, PIPENV_LOCK)
_REQUIREMENTS = ("requirements.txt", "*requirements*.txt", "requirements/*.txt", "requirements.in", PYPROJECT)
_ENVIRONMENTS = (".venv", "venv", "env")


class ProgramHome:
    """The folder of one program, with those above it that may say what it installs."""

    def __init__(self, folder: Path) -> None:
        self.folders = [shown(each) for each in _upwards(folder)]
        self.folder = self.folders[0]
        self._pins: dict[Path, list[Pin]] = {}

    @cached_property
    def files(self) -> list[Path]:
        """Its locks and requirements."""
        return [file for folder in self.folders for file in _matching(folder, _LOCKS + _REQUIREMENTS)]

    @cached_property
    def locks(self) -> list[Path]:
        """The nearest first, and in one folder that of the project's tool."""
        is_poetry = self._runtime_option("toolchain") == "poetry"
        patterns = (POETRY_LOCK, *_LOCKS) if is_poetry else _LOCKS
        return [file for folder in self.folders for file in _matching(folder, patterns)]

    @cached_property
    def environments(self) -> list[Environment]:
        """The one that Pulumi.yaml names, those beside the program, and an active one."""
        named = self._runtime_option("virtualenv")
        folders = [self._project_file.parent / named] if named and self._project_file else []
        folders += [folder / name for folder in self.folders for name in _ENVIRONMENTS]
        folders += map(Path, filter(None, [os.environ.get("VIRTUAL_ENV")]))
        return list(filter(None, map(Environment, dict.fromkeys(map(shown, folders)))))

    def pins(self, without: Sequence[str] = ()) -> list[Pin]:
        """The most trusted first: by folder, and there locks, then what is installed, then requirements."""
        left_out = {os.path.realpath(file) for file in without}

        def read(files: Iterable[Path]) -> list[Pin]:
            return [
                pin for file in files if os.path.realpath(file) not in left_out for pin in self._read(file)
            ]

        pins: list[Pin] = []
        pending = list(self.environments)
        for folder in self.folders:
            own = [each for each in pending if self._is_of(each, folder)]
            pending = [each for each in pending if each not in own]
            pins += read(lock for lock in self.locks if lock.parent == folder)
            pins += [pin for environment in own for pin in environment.pins]
            pins += read(_matching(folder, _REQUIREMENTS))
        pins += [pin for environment in pending for pin in environment.pins]
        return sorted(pins, key=lambda pin: (not pin.is_definite, not (pin.is_definite or pin.range)))

    def _is_of(self, environment: Environment, folder: Path) -> bool:
        named = self._runtime_option("virtualenv")
        return environment.folder.parent == folder or environment.folder == shown(folder / named)

    def _read(self, file: Path) -> list[Pin]:
        if file not in self._pins:
            try:
                self._pins[file] = read_pins(str(file))
            except SdkgenError:
                # One such as `docs-requirements.txt` need not be about the program at all.
                if file.name in (*_LOCKS, *_REQUIREMENTS):
                    raise
                self._pins[file] = []
        return self._pins[file]

    @cached_property
    def _project_file(self) -> Path | None:
        return next(filter(None, map(project_file, self.folders)), None)

    @cached_property
    def _runtime(self) -> Any:
        return _settings(self._project_file, "options").get("runtime") if self._project_file else None

    def _runtime_option(self, key: str) -> str:
        options = self._runtime.get("options") if isinstance(self._runtime, dict) else None
        return str(options.get(key) or "") if isinstance(options, dict) else ""


def homes(paths: Sequence[Path], files: Iterable[str]) -> list[ProgramHome]:
    """One for each Pulumi project at or below `paths`; for a path with none, one for the path itself."""
    found: dict[Path, None] = {}
    for path, folders in _folders(paths, files).items():
        projects = [folder for folder in folders if project_file(folder)]
        found |= dict.fromkeys(projects or [path if path.is_dir() else path.parent])
    return list(map(ProgramHome, found))


def stack_files(paths: Sequence[Path], files: Iterable[str]) -> list[str]:
    """Those of the projects at or below `paths`, or whose `main` is there. Pulumi.yaml has settings too."""
    found = [shown(path) for path in paths if STACK_FILE.fullmatch(path.name)]
    for path, folders in _folders(paths, files).items():
        above = next(filter(None, map(project_file, _upwards(path))), None) if folders else None
        if above and shown(above.parent / str(_settings(above, "main").get("main", ""))) == shown(path):
            folders.append(above.parent)
        for folder in folders:
            project = project_file(folder)
            elsewhere = _settings(project, "stackConfigDir").get("stackConfigDir") if project else None
            for place in {folder, folder / str(elsewhere or "")}:
                found += [
                    shown(file) for file in _matching(place, ["Pulumi.*"]) if STACK_FILE.fullmatch(file.name)
                ]
    return sorted({file.as_posix() for file in found})


def project_file(folder: Path) -> Path | None:
    return next((folder / name for name in PROJECT_FILES if (folder / name).is_file()), None)


def shown(path: Path) -> Path:
    """Relative to the working folder."""
    try:
        return Path(os.path.relpath(path))
    except ValueError:  # on another drive
        return path


def _folders(paths: Sequence[Path], files: Iterable[str]) -> dict[Path, list[Path]]:
    """For each path, the folders from it down to the program's files."""
    holding = map(os.path.abspath, set(map(os.path.dirname, files)))
    every = sorted(map(Path, reachable(holding, lambda folder: [os.path.dirname(folder)])))
    tops = [Path(os.path.abspath(path)) for path in paths]
    return {
        top: [top, *(each for each in every if _is_below(each, top))] if top.is_dir() else [] for top in tops
    }


def _is_below(folder: Path, top: Path) -> bool:
    return folder != top and folder.parts[: len(top.parts)] == top.parts


def _upwards(folder: Path) -> list[Path]:
    """Up to the repository's root. Outside a repository, up to the project or the working folder."""
    folder = Path(os.path.abspath(folder))
    chain = [folder, *folder.parents]
    roots = [place for place, each in enumerate(chain) if os.path.exists(each / ".git")][:1]
    projects = [place for place, each in enumerate(chain) if project_file(each)][:1]
    here = [place for place, each in enumerate(chain) if each == Path.cwd()]
    return chain[: max(roots or [0, *projects, *here]) + 1]


def _matching(folder: Path, patterns: Iterable[str]) -> Iterator[Path]:
    found = (file for pattern in patterns for file in sorted(folder.glob(pattern)))
    return filter(Path.is_file, dict.fromkeys(found))


def _settings(file: Path, wanted: str) -> dict[str, Any]:
    """Pulumi.yaml, or nothing if it lacks the word `wanted`, which spares importing a parser."""
    text = read_text(file)
    if wanted not in text:
        return {}
    import yaml

    try:
        document = yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        raise SdkgenError(
            Problem("not valid YAML", f"{shown(file)}:{mark.line + 1 if mark else 1}")
        ) from None
    return document if isinstance(document, dict) else {}
