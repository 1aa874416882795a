"""`sdkgen.generate`: writes the SDK of a schema."""

import os
from pathlib import Path
from typing import NamedTuple, Unpack

from msgspec.structs import replace

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.schema.refusals import require_accepted
from sdkgen.sources.options import read_options
from sdkgen.sources.packages import load_package
from sdkgen.support.collector import collector_paused
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.workflows.settings import FilePath, GenerationOptions, read_settings, required


class Generated(NamedTuple):
    """What a run did. The lists hold sorted POSIX paths within `path`, and are empty for a wheel."""

    path: Path  # the project's folder, or the wheel
    package: str  # the import name
    warnings: list[Problem]
    created: list[str]
    updated: list[str]
    unchanged: list[str]
    removed: list[str]
    backups: dict[str, str]  # each replaced file that may have held the user's work, and where its copy is


@collector_paused()
def generate(
    schema: FilePath | None = None,
    output: FilePath | None = None,
    *,
    wheel: bool = False,
    force: bool = False,
    config: FilePath | None = None,
    jobs: int | None = None,
    **given: Unpack[GenerationOptions],
) -> Generated:
    """Generates the SDK of `schema` in the folder `output`, as a project or as a wheel.

    `config` is an sdkgen.toml that supplies what is not given. If anything fails, nothing is changed.
    """
    settings = read_settings(config).overridden(schema=schema, output=output, **given)
    source = required(settings.schema, "schema", "SCHEMA")
    folder = Path(required(settings.output, "output", "-o DIR"))
    if settings.overlay and folder.resolve().is_relative_to(Path(settings.overlay).resolve()):
        raise _overlap(settings.overlay)
    options, warnings = read_options(settings.dialect, settings.tool_name, settings.overlay, settings.readme)
    options = replace(options, lazy=bool(settings.lazy))
    package, schema_warnings = load_package(source, settings.refs, settings.version)
    require_accepted(options.dialect, package.refusals)
    sdk = GeneratedSdk(package, options, jobs=jobs)
    warnings += [*schema_warnings, *sdk.warnings]
    named = (source, config, settings.readme, *settings.refs)
    inputs = [os.fspath(path) for path in named if path and os.path.isfile(path)]
    if wheel:
        from sdkgen.output.wheel import write_wheel

        path = write_wheel(sdk, package, options, folder, inputs=inputs, force=force, jobs=jobs)
        if not package.version:
            warnings.append(
                Problem("the wheel has no version, so it says 0.0.0", str(path), "give --version", True)
            )
        return Generated(path, sdk.package_dir, warnings, [], [], [], [], {})

    from sdkgen.output.project import write_project

    if settings.overlay and Path(settings.overlay).resolve().is_relative_to(
        folder.resolve() / sdk.package_dir
    ):
        raise _overlap(settings.overlay)
    changes = write_project(sdk, package, options, folder, inputs=inputs, force=force, jobs=jobs)
    warnings += changes.warnings
    return Generated(
        folder,
        sdk.package_dir,
        warnings,
        changes.created,
        changes.updated,
        changes.unchanged,
        changes.removed,
        changes.backups,
    )


def _overlap(overlay: str) -> SdkgenError:
    hint = "keep hand-written files in a folder of their own, outside the package"
    return SdkgenError(Problem("the overlay folder and the generated package overlap", overlay, hint))
