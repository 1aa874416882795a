"""Checks a project, with its stacks' settings and state, against the versions that were chosen."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from sdkgen.api.pairing import Comparison
from sdkgen.api.sides import open_surfaces
from sdkgen.distribution.paths import canonical_name
from sdkgen.program.project import read_project
from sdkgen.sdk.shape import PACKAGE_PREFIX
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.text_files import read_text
from sdkgen.tree import Tree
from sdkgen.upgrading import analysis
from sdkgen.upgrading.choosing import Chosen
from sdkgen.upgrading.ignoring import Ignoring
from sdkgen.upgrading.layout import STACK_FILE, homes, stack_files
from sdkgen.upgrading.outcome import Edited
from sdkgen.upgrading.results import Analysis, Fixed, UseFinding

if TYPE_CHECKING:
    from sdkgen.upgrading.state import State

_ENVIRONMENT = re.compile(r"(?m)^\W*environment\W*:")  # of Pulumi ESC, which may set any provider's keys
_ANY = "*"
_NAMESPACE = re.compile(r"([\w-]+):[\w]")


class CheckedInputs:
    """All that is checked."""

    def __init__(self, paths: Sequence[Path], state: str | None) -> None:
        self.project = read_project(
            path for path in paths if not (STACK_FILE.fullmatch(path.name) and path.is_file())
        )
        modules = [*self.project.files, *(each.file for each in self.project.unparsed)]
        self.homes = homes(paths, modules)
        self._stacks = {file: _namespaces(file) for file in stack_files(paths, modules)}
        self._state: State | None = None
        if state is not None:
            from sdkgen.upgrading.state import read_state

            self._state = read_state(state)
        self.files = [*modules, *self._stacks, *([] if state is None else [state])]
        if not self.files:
            hint = "run it in a Pulumi project, or give its folder"
            raise SdkgenError(Problem("there is no Python file to check", ", ".join(map(str, paths)), hint))

    @property
    def imported(self) -> frozenset[str]:
        """The packages that the program imports, but for its own that are named like an SDK."""
        names = {part.removesuffix(".py") for file in self.project.files for part in file.split("/")}
        doubtful = {name for name in names & self.project.imported_packages if "pulumi" in name}
        pinned = {pin.name for home in self.homes for pin in home.pins()} if doubtful else set()
        return self.project.imported_packages - {
            name for name in doubtful if canonical_name(name) not in pinned
        }

    @property
    def configured(self) -> set[str]:
        """The packages that the providers in its settings and state would have."""
        names = set(self._state.providers if self._state else ()).union(*filter(None, self._stacks.values()))
        return {PACKAGE_PREFIX + name.replace("-", "_") for name in names - {_ANY}}

    def find(self, upgrades: Sequence[Comparison]) -> Analysis:
        found = analysis.find(self.project, upgrades)
        if stacks := self._stacks_of(upgrades):
            from sdkgen.upgrading.stacks import find_in_stacks

            found = found.joined(find_in_stacks(stacks, upgrades))
        return found.joined(self._in_state(upgrades))

    def fix(
        self, upgrades: Sequence[Comparison], unsafe: bool, ignoring: Ignoring
    ) -> tuple[list[Edited], list[UseFinding], Analysis]:
        """The edits, the findings that they fix, and what is left after them. Nothing is written."""

        def wanted(finding: UseFinding) -> bool:
            return not ignoring.hides(finding)

        code = analysis.fix(self.project, upgrades, unsafe, wanted)
        edits = [Edited(file, self.project.files[file].content, new) for file, new in code.contents.items()]
        settings = Fixed({}, (), Analysis())
        if stacks := self._stacks_of(upgrades):
            from sdkgen.upgrading.stacks import fix_stacks

            settings = fix_stacks(stacks, upgrades, unsafe, wanted)
            edits += [Edited(file, Path(file).read_bytes(), new) for file, new in settings.contents.items()]
        left = code.left.joined(settings.left).joined(self._in_state(upgrades))
        return sorted(edits), [*code.applied, *settings.applied], left

    def _stacks_of(self, upgrades: Sequence[Comparison]) -> list[str]:
        """Those that may have a key of these providers. The others are not worth a parser's import."""
        if all(names == set() for names in self._stacks.values()):
            return []
        from sdkgen.upgrading.providers import provider_name

        providers = {_ANY, *(provider_name(upgrade.old) for upgrade in upgrades)}
        return [file for file, names in self._stacks.items() if names is None or names & providers]

    def _in_state(self, upgrades: Sequence[Comparison]) -> Analysis:
        if not self._state:
            return Analysis()
        from sdkgen.upgrading.state import find_in_state

        return find_in_state(self._state, upgrades)


def comparison_of(chosen: Chosen) -> Comparison:
    old, new = chosen.old.opened, chosen.new.opened
    if not (isinstance(old, Tree) and isinstance(new, Tree)):
        from sdkgen.reproduce.schema_side import render_sides

        old, new, _, _ = render_sides(old, new, chosen.old.refs or chosen.new.refs, [])
    return Comparison(*open_surfaces(old, new))


def _namespaces(file: str) -> set[str] | None:
    """The words that may be a provider's name in its keys; None if it cannot be read."""
    with suppress(SdkgenError):
        text = read_text(file)
        return {*_NAMESPACE.findall(text), *([_ANY] if _ENVIRONMENT.search(text) else [])}
    return None
