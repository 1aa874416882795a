"""`sdkgen.upgrade`: the lines of a program that an upgrade of its SDKs breaks, and their fixes."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from sdkgen.sources import Source
from sdkgen.support.collector import collector_paused
from sdkgen.tree import Tree
from sdkgen.upgrading.checking import CheckedInputs, comparison_of
from sdkgen.upgrading.choosing import GivenSources, choose
from sdkgen.upgrading.ignoring import Ignoring
from sdkgen.upgrading.installing import files_to_update, install_command
from sdkgen.upgrading.outcome import ComparedSdk, Upgrade

Sources = Source | Tree | Iterable[Source | Tree]


@collector_paused()
def upgrade(
    *paths: Source,
    old: Sources = (),
    new: Sources = (),
    fix: bool = False,
    unsafe: bool = False,
    diff: bool = False,
    state: Source | None = None,
    ignore: Iterable[str] = (),
    refs: Iterable[Source] = (),
    on_inputs: Callable[[list[str]], object] | None = None,
) -> Upgrade:
    """Checks the program at `paths`, by default the working folder. Neither it nor an SDK is ever imported.

    - `old` and `new` are `--from` and `--to`: SDKs, or requirements or lock files. By default they are the
      versions in use and the newest releases.
    - `fix` makes the safe fixes, and with `unsafe` the others too. `diff` only gives them, as `edits`.
    - `state` is a file from `pulumi stack export`.
    - `on_inputs` is called with the files and folders that were read, before any is changed.
    """
    ignoring = Ignoring([ignore] if isinstance(ignore, str) else ignore)
    subject = CheckedInputs(
        [Path(path) for path in paths or [os.curdir]], None if state is None else os.fspath(state)
    )
    references = [os.fspath(ref) for ref in refs]
    before, after = GivenSources(_listed(old), references), GivenSources(_listed(new), references)
    chosen, skipped = choose(before, after, subject.homes, subject.imported, subject.configured)
    if on_inputs:
        sdks = [side.source for pair in chosen for side in pair if isinstance(side.source, str)]
        pins = [str(file) for home in subject.homes for file in home.files]
        on_inputs([*subject.files, *sdks, *pins, *before.read, *after.read, *references])

    upgrades = [comparison_of(pair) for pair in chosen]
    edits, fixed, left = subject.fix(upgrades, unsafe, ignoring) if fix or diff else ([], [], None)
    if diff or left is None:
        fixed, left = [], subject.find(upgrades)
    elif edits:
        from sdkgen.upgrading.writing import write_edits

        write_edits(edits)
    shown = [finding for finding in left.findings if not ignoring.hides(finding)]
    install = install_command([pair.new for pair in chosen], subject.homes[0])
    return Upgrade(
        packages=[ComparedSdk(b.name, a.version, b.version, a.told, b.told) for a, b in chosen],
        skipped=skipped,
        findings=shown + fixed,
        unfollowed=[each for each in left.unfollowed if not ignoring.hides_file(each.file)],
        unparsed=[each for each in left.unparsed if not ignoring.hides_file(each.file)],
        edits=edits,
        install=install,
        pinned_in=files_to_update(chosen, install),
        ignored=left.silenced + len(left.findings) - len(shown),
        checked=len(subject.files),
    )


def _listed(sources: Sources) -> list[str | Tree]:
    each = [sources] if isinstance(sources, str | os.PathLike | Tree) else sources
    return [source if isinstance(source, Tree) else os.fspath(source) for source in each]
