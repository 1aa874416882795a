"""The command that installs the new versions, for the tool that the project uses."""

import os
import shlex
from collections.abc import Sequence

from sdkgen.sources import is_at_revision
from sdkgen.tree import Tree
from sdkgen.upgrading.choosing import Chosen
from sdkgen.upgrading.layout import PDM_LOCK, PIPENV_LOCK, POETRY_LOCK, UV_LOCK, ProgramHome
from sdkgen.upgrading.sides import SdkVersion

# For each lock file: what adds a requirement, and what installs the file as it is.
_COMMANDS = {
    UV_LOCK: ("uv add", "uv sync"),
    POETRY_LOCK: ("poetry add", "poetry install"),
    PDM_LOCK: ("pdm add", "pdm sync"),
    PIPENV_LOCK: ("pipenv install", "pipenv sync"),
}


def install_command(new: Sequence[SdkVersion], home: ProgramHome) -> str:
    """Empty if there is nothing to install them from, as for a schema."""
    files = {side.pin.file if side.pin else "" for side in new}
    if len(files) == 1 and (file := files.pop()) and not is_at_revision(file):
        if (name := os.path.basename(file)) in _COMMANDS:
            return _COMMANDS[name][1]
        if not name.endswith(".toml"):
            return f"{_pip(home)} install -r {shlex.quote(file)}"
    wanted = list(filter(None, map(_requirement, new)))
    adding = (_COMMANDS[lock.name][0] for lock in home.locks if lock.name in _COMMANDS)
    return f"{next(adding, f'{_pip(home)} install')} {shlex.join(wanted)}" if wanted else ""


def files_to_update(chosen: Sequence[Chosen], command: str) -> list[str]:
    """Those that would bring the old versions back: unlike the other tools, pip edits no file."""
    pins = (old.pin for old, new in chosen if old.pin and not new.pin)
    is_pip = bool(command) and not command.startswith(tuple(adding for adding, _ in _COMMANDS.values()))
    return sorted({pin.file for pin in pins if is_pip and os.path.isfile(pin.file)})


def _requirement(side: SdkVersion) -> str:
    if side.is_published:
        return f"{side.name}=={side.version}"
    if isinstance(side.source, Tree) or is_at_revision(side.source) or not isinstance(side.opened, Tree):
        return ""
    return os.path.join(os.curdir, side.source) if not side.source.startswith(os.curdir) else side.source


def _pip(home: ProgramHome) -> str:
    programs = (
        each.folder / name for each in home.environments[:1] for name in ("bin/pip", "Scripts/pip.exe")
    )
    return shlex.quote(next((program.as_posix() for program in programs if program.exists()), "pip"))
