"""`sdkgen.check`: whether an SDK is what its schema generates."""

import os
from typing import Unpack

from msgspec.structs import replace

from sdkgen.reproduce.checking import Checked, check_sdk, where_to_mend
from sdkgen.reproduce.existing import ExistingSdk, Generator
from sdkgen.sources import in_working_tree, is_requirement, is_sdk, open_source
from sdkgen.sources.options import read_options
from sdkgen.sources.packages import bind_document, version_to_set
from sdkgen.sources.schemas import read_schema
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
    config: FilePath | None = None,
    jobs: int | None = None,
    **given: Unpack[GenerationOptions],
) -> Checked:
    """Generates `schema` in memory and compares it with `sdk`: a folder, wheel, sdist or `name==version`.

    Options that are neither given nor in the sdkgen.toml `config` are detected from the SDK.
    """
    configured = read_settings(config)
    settings = configured.overridden(schema=schema, output=sdk, **given)
    source = required(settings.schema, "schema", "SCHEMA")
    target = required(settings.output, "output", "SDK")
    if os.path.exists(source) and is_sdk(source):
        raise SdkgenError(Problem("not a schema file", source, "the order is: sdkgen check SCHEMA SDK"))
    options, warnings = read_options(settings.dialect, settings.tool_name, settings.overlay, settings.readme)
    existing = ExistingSdk(open_source(target))
    document = read_schema(source)
    version = version_to_set(document, settings.version, existing.version)
    package, schema_warnings = bind_document(document, source, settings.refs, version)
    is_configured = bool(configured.schema) and configured.output == target
    lazy = existing.is_lazy and not is_configured if settings.lazy is None else settings.lazy
    checked, generator = check_sdk(
        package,
        replace(options, lazy=lazy),
        existing,
        Generator(settings.dialect, settings.tool_name),
        is_configured=is_configured,
        finds_overlays=not settings.overlay,
        jobs=jobs,
    )

    used = replace(settings, version=version, lazy=lazy, **generator._asdict())
    mend = []
    if checked.drift:
        folder, flags = where_to_mend(in_working_tree(target), existing, checked.drift)
        overlay = _OVERLAY_PLACEHOLDER if checked.overlays else used.overlay
        mend = replace(used, output=folder, overlay=overlay).generate_command(configured, config) + flags
    is_inexact = is_requirement(target) and not target.endswith(f"=={existing.version}")
    return checked._replace(
        sdk=f"{target} ({existing.version})" if is_inexact and existing.version else target,
        detected=used.options_beyond(settings),
        mend=mend,
        warnings=warnings + schema_warnings + checked.warnings,
    )
