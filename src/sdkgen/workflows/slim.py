"""`sdkgen.slim`: a stand-in for a published SDK that loads, or holds, only what is used."""

import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from sdkgen.output.archives import write_archives
from sdkgen.output.copying import write_files
from sdkgen.output.project import FolderChanges
from sdkgen.output.wheel import pack_files, wheel_name
from sdkgen.slimming.making import shortfall, slim_package
from sdkgen.slimming.original import Original
from sdkgen.sources import Source, is_requirement
from sdkgen.support.collector import collector_paused
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.workflows.settings import FilePath, find_settings, read_settings, required

if TYPE_CHECKING:
    from sdkgen.slimming.selection import Reason


class Slimmed(NamedTuple):
    path: Path  # the project's folder, or the wheel
    name: str  # of the distribution, as the original's
    version: str
    kept: int  # modules of the original
    modules: int  # all of the original's
    reasons: "list[Reason]"  # why more is kept than the program names
    command: str  # that writes it
    warnings: list[Problem]
    changes: FolderChanges | None = None  # to the project's folder
    is_checked: bool = False  # nothing was written
    other_release: str = ""  # what the SDK at `path` was made from, if not from this release
    missing: tuple[str, ...] = ()  # the modules and classes that are needed, and that it lacks

    @property
    def ok(self) -> bool:
        return not self.other_release and not self.missing


@collector_paused()
def slim(
    sdk: Source | None = None,
    output: FilePath | None = None,
    *,
    programs: Iterable[FilePath] = (),
    keep: Iterable[str] = (),
    wheel: bool | None = None,
    check: bool = False,
    force: bool = False,
    config: FilePath | None = None,
    jobs: int | None = None,
) -> Slimmed:
    """Writes `sdk` with the lazy layout into the folder `output`, as a project or as a wheel.

    With `programs` or `keep`, it holds only what those can reach or name. `check` writes nothing, and finds
    what the slim SDK in `output` lacks. `config` is an sdkgen.toml whose `[slim]` supplies the rest.
    """
    configured = read_settings(config).slim.meant_for(sdk, output)
    settings = configured.overridden(sdk, output, programs, keep, wheel)
    source, folder = required(settings.sdk, "sdk", "SDK"), Path(required(settings.output, "output", "-o DIR"))
    original = Original(source, jobs)
    if os.path.isdir(source) and folder.resolve().is_relative_to(
        Path(source, original.detected.folder).resolve()
    ):
        raise SdkgenError(Problem("the output folder is inside the SDK's package", str(folder)))

    selection = None
    if settings.programs or settings.keep:
        from sdkgen.slimming.selection import Selection

        selection = Selection(original, settings.programs, settings.keep)
    needs = selection.needs if selection else None
    # `name==latest` would bring another release back.
    exact = f"{original.declared.name}=={original.declared.version}" if is_requirement(source) else source
    words = ["sdkgen", "slim", *settings.arguments_beyond(configured, exact)]
    words += ["--config", os.fspath(config)] if config and os.fspath(config) != str(find_settings()) else []
    modules = original.sdk.paths.keys()
    result = Slimmed(
        path=folder / wheel_name(original.wheel_stem) if settings.wheel else folder,
        name=original.declared.name,
        version=original.declared.version,
        kept=len(modules & {unit.module for unit in needs.units} if needs else modules),
        modules=len(modules),
        reasons=list(dict.fromkeys(selection.reasons)) if selection else [],
        command=shlex.join(words),
        warnings=selection.warnings if selection else [],
    )
    if check:
        other_release, missing = shortfall(original, needs, result.path)
        return result._replace(is_checked=True, other_release=other_release, missing=tuple(missing))

    package = slim_package(original, needs, result.command, jobs)
    inputs = [path for path in (original.tree.origin, *settings.programs) if os.path.isfile(path)]
    if (
        os.path.isdir(source)
        and folder.exists()
        and folder.samefile(Path(source, original.detected.project_folder))
    ):
        inputs.append(source)
    if settings.wheel:
        archive = pack_files(original.wheel_files(package), original.wheel_stem, jobs)
        write_archives([archive], folder, inputs=inputs, force=force)
        return result
    changes = write_files(
        original.project_files(package), original.package, folder, inputs=inputs, force=force
    )
    return result._replace(
        changes=changes, warnings=result.warnings + original.project_warnings() + changes.warnings
    )
