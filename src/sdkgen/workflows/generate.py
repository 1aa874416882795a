"""`sdkgen.generate`: writes the SDK of a schema."""

import os
from pathlib import Path
from typing import NamedTuple, Unpack

from msgspec.structs import replace

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.schema.refusals import require_accepted
from sdkgen.sources.options import read_options
from sdkgen.sources.packages import as_local, bind_document
from sdkgen.sources.schemas import read_or_ask_for_schema
from sdkgen.support.collector import collector_paused
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.workflows.settings import FilePath, GenerationOptions, read_settings, required


class Generated(NamedTuple):
    """What a run did. The lists hold sorted POSIX paths within `path`, and are empty for archives."""

    path: Path  # the project's folder, or the first of `archives`
    package: str  # the import name
    warnings: list[Problem]
    created: list[str]
    updated: list[str]
    unchanged: list[str]
    removed: list[str]
    backups: dict[str, str]  # each replaced file that may have held the user's work, and where its copy is
    archives: list[Path] = []  # the wheel, the sdist, or both in that order


@collector_paused()
def generate(
    schema: FilePath | None = None,
    output: FilePath | None = None,
    *,
    wheel: bool | None = None,
    sdist: bool | None = None,
    force: bool = False,
    config: FilePath | None = None,
    jobs: int | None = None,
    **given: Unpack[GenerationOptions],
) -> Generated:
    """Generates the SDK of `schema` in the folder `output`, as a project, or as a wheel and an sdist.

    `config` is an sdkgen.toml that supplies what is not given. If anything fails, nothing is changed.
    """
    settings = read_settings(config).overridden(
        schema=schema, output=output, wheel=wheel, sdist=sdist, **given
    )
    source = required(settings.schema, "schema", "SCHEMA")
    folder = Path(required(settings.output, "output", "-o DIR"))
    if settings.overlay and folder.resolve().is_relative_to(Path(settings.overlay).resolve()):
        raise _overlap(settings.overlay)
    options, warnings = read_options(settings.dialect, settings.tool_name, settings.overlay, settings.readme)
    options = replace(options, lazy=bool(settings.lazy))
    package, schema_warnings = bind_document(
        read_or_ask_for_schema(source, settings.parameters),
        source,
        settings.refs,
        settings.version,
        fetch_refs=bool(settings.fetch_refs),
        marks_secrets=options.dialect.mended,
    )
    package = as_local(package) if settings.local else package
    require_accepted(options.dialect, package.refusals)
    sdk = GeneratedSdk(package, options, jobs=jobs)
    warnings += [*schema_warnings, *sdk.warnings]
    named = (source, config, settings.readme, *settings.refs)
    inputs = [os.fspath(path) for path in named if path and os.path.isfile(path)]
    if settings.wheel or settings.sdist:
        from sdkgen.output.archives import write_archives
        from sdkgen.output.sdist import pack_sdist
        from sdkgen.output.wheel import pack_wheel

        archives = [pack_wheel(sdk, package, options, jobs)] if settings.wheel else []
        archives += [pack_sdist(sdk, package, options, jobs)] if settings.sdist else []
        paths = write_archives(archives, folder, inputs=inputs, force=force)
        if not package.version:
            message = f"the {'wheel' if settings.wheel else 'sdist'} has no version, so it says 0.0.0"
            warnings.append(Problem(message, str(paths[0]), "give --version", True))
        return Generated(paths[0], sdk.package_dir, warnings, [], [], [], [], {}, paths)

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
