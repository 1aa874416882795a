"""`sdkgen.check`: whether an SDK is what its schema generates."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from msgspec.structs import replace

from sdkgen.linediff.selection import FileSelection
from sdkgen.reproduce.checking import Checked, check_sdk, where_to_mend
from sdkgen.reproduce.existing import ExistingSdk, Generator
from sdkgen.sources import in_working_tree, is_requirement, is_sdk, open_source
from sdkgen.sources.options import read_options
from sdkgen.sources.packages import as_local, bind_document, version_to_set
from sdkgen.sources.plugins import is_plugin
from sdkgen.sources.schemas import read_or_ask_for_schema
from sdkgen.support.collector import collector_paused
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.workflows.settings import FilePath, GenerationOptions, read_settings, required

# Without the overlays, a command would stop exporting them. With this word in it, it asks for them.
_OVERLAY_PLACEHOLDER = "OVERLAY_DIR"


@collector_paused()
def check(
    schema: FilePath | None = None,
    sdk: FilePath | None = None,
    *,
    exclude: Iterable[str] = (),
    config: FilePath | None = None,
    jobs: int | None = None,
    **given: Unpack[GenerationOptions],
) -> Checked:
    """Generates `schema` in memory and compares it with `sdk`: a folder, wheel, sdist or `name==version`.

    Options that are neither given nor in the sdkgen.toml `config` are detected from the SDK.
    The files that the globs of `exclude` match may drift.
    """
    configured = read_settings(config)
    settings = configured.overridden(schema=schema, output=sdk, exclude=exclude, **given)
    source = required(settings.schema, "schema", "SCHEMA")
    target = required(settings.output, "output", "SDK")
    is_configured = bool(configured.schema) and configured.output == target
    if configured.output == target and (settings.wheel or settings.sdist):
        target = _archive_in(target, "*.whl" if settings.wheel else "*.tar.gz")
    if os.path.exists(source) and not is_plugin(source) and is_sdk(source):
        raise SdkgenError(Problem("not a schema file", source, "the order is: sdkgen check SCHEMA SDK"))
    options, warnings = read_options(settings.dialect, settings.tool_name, settings.overlay, settings.readme)
    existing = ExistingSdk(open_source(target))
    document = read_or_ask_for_schema(source, settings.parameters)
    version = version_to_set(document, settings.version, existing.version)
    package, schema_warnings = bind_document(
        document, source, settings.refs, version, fetch_refs=bool(settings.fetch_refs)
    )
    is_pinned = is_configured and not existing.is_upstreams
    local = existing.is_local(package) and not is_pinned if settings.local is None else settings.local
    lazy = existing.is_lazy and not is_configured if settings.lazy is None else settings.lazy
    checked, generator, is_refused = check_sdk(
        as_local(package) if local else package,
        replace(options, lazy=lazy),
        existing,
        Generator(settings.dialect, settings.tool_name),
        is_pinned=is_pinned,
        finds_overlays=not settings.overlay,
        selected=FileSelection(exclude=[_within(target, glob) for glob in settings.exclude]),
        jobs=jobs,
    )

    used = replace(settings, version=version, lazy=lazy, local=local, **generator._asdict())
    mend = []
    if checked.drift:
        folder, flags = where_to_mend(in_working_tree(target), existing, checked.drift)
        overlay = _OVERLAY_PLACEHOLDER if checked.overlays else used.overlay
        if existing.tree.kind == "folder":
            flags += [f"--no-{kind}" for kind in ("wheel", "sdist") if getattr(settings, kind)]
        mending = replace(used, output=folder, overlay=overlay, dialect=None if is_refused else used.dialect)
        mend = mending.generate_command(configured, config) + flags
    is_inexact = is_requirement(target) and not target.endswith(f"=={existing.version}")
    return checked._replace(
        sdk=f"{target} ({existing.version})" if is_inexact and existing.version else target,
        detected=used.options_beyond(settings),
        mend=mend,
        warnings=warnings + schema_warnings + checked.warnings,
    )


def _archive_in(folder: str, pattern: str) -> str:
    """The one that a bare `generate` wrote."""
    found = list(Path(folder).glob(pattern))
    if len(found) != 1:
        message = f"it holds {len(found)} files named {pattern}, not one"
        raise SdkgenError(Problem(message, folder, "name the SDK: sdkgen check SCHEMA SDK"))
    return str(found[0])


def _within(target: str, glob: str) -> str:
    """A glob may also start at the working folder, as the shell completes it."""
    glob, prefix = glob.replace("\\", "/"), Path(target).as_posix() + "/"
    bare = glob.removeprefix("./")
    return bare.removeprefix(prefix) if bare.startswith(prefix) else glob
