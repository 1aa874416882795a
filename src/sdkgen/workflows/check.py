"""`sdkgen.check`: whether an SDK is what its schema generates."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Unpack

from msgspec.structs import replace

from sdkgen.dialects import EARLIER_OWN_RELEASES, OWN_TOOL, dialect_for, distinct_releases
from sdkgen.linediff import FileDiff, compare_file
from sdkgen.reproduce.drift import Comparison, Drift, Verdict
from sdkgen.reproduce.existing import ExistingSdk, Generator
from sdkgen.reproduce.search import workable
from sdkgen.schema.model import Package
from sdkgen.schema.reading import read_document
from sdkgen.sources import is_sdk, open_source
from sdkgen.sources.packages import bind_document, version_to_set
from sdkgen.support.collector import collector_paused
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.workflows.generation import generation_options
from sdkgen.workflows.settings import (
    FilePath,
    GenerationOptions,
    Settings,
    find_settings,
    read_settings,
    required,
)

_PROBED_FILES = 12
_DIFFED_FILES = 10
_OVERLAY_PLACEHOLDER = "OVERLAY_DIR"
_OPTION_FIELDS = ("version", "dialect", "tool_name", "overlay", "readme")


class Checked(NamedTuple):
    sdk: str
    schema: str
    compared: int  # files
    drift: list[Drift]
    cause: str  # what explains most of the drift, if it is not the files' content
    diffs: list[FileDiff]  # from what is there to what should be, for the first few edited files
    detected: dict[str, str]  # the options that were taken from the SDK, such as {"--dialect": "3.185"}
    matching_dialect: str | None  # set if the drift is only another release of the generator
    overlays: list[str]  # hand-written modules that the package exports, found without `--overlay`
    hand_written: list[str]  # other modules that the schema does not yield
    crlf_files: int  # files that differ only in their line ends, which is no drift
    mend: list[str]  # the command that removes the drift
    warnings: list[Problem]

    @property
    def ok(self) -> bool:
        return not self.drift


class _Attempt(NamedTuple):
    generator: Generator
    comparison: Comparison
    verdicts: dict[str, Verdict]
    drift: list[Drift]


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
    warnings: list[Problem] = []
    options = generation_options(settings, warnings)
    existing = ExistingSdk(open_source(target))
    package, schema_warnings, version = _load(source, settings, existing)
    wants_earlier = settings.dialect in EARLIER_OWN_RELEASES

    def comparison(generator: Generator) -> Comparison:
        dialect = dialect_for(*generator)
        chosen = replace(options, dialect=dialect, tool_name=generator.tool_name or OWN_TOOL)
        made = Comparison(package, chosen, existing, wants_earlier)
        if not settings.overlay and (found := existing.overlays(package, made.sdk, made.sdk.package_dir)):
            return Comparison(package, replace(chosen, overlays=found), existing, wants_earlier)
        return made

    asked = Generator(settings.dialect, settings.tool_name)
    # Where a bare `generate` writes the SDK, an option that sdkgen.toml leaves out has its default.
    is_pinned = configured.schema and configured.output == target and not existing.is_upstreams
    candidates = [asked] if is_pinned else existing.generators(asked)
    best = _best_attempt(candidates, comparison, jobs)
    if best.drift and best.generator.dialect in EARLIER_OWN_RELEASES and not wants_earlier:
        # Nobody chose that dialect: it was the default then, and today's default takes its place.
        best = _best_attempt([best.generator._replace(dialect=None)], comparison, jobs)
    others = [other for other in existing.generators(asked._replace(dialect=None)) if other not in candidates]
    other = _best_attempt(others, comparison, jobs, best) if best.drift else best

    used = replace(settings, version=version, **best.generator._asdict())
    is_other_release = bool(best.drift and not other.drift)
    cause = _cause(existing, best.comparison.sdk.package_dir, wants_earlier) if best.drift else ""
    if existing.tree.kind != "folder" and existing.detected:
        from sdkgen.reproduce.extras import extras

        listed = {entry.path for entry in best.drift}
        if added := [entry for entry in extras(existing, best.comparison.sdk) if entry.path not in listed]:
            best, is_other_release = best._replace(drift=sorted(best.drift + added)), False
    overlays = [] if settings.overlay else sorted(best.comparison.options.overlays)
    # Without the overlays, the command would stop exporting them. With this word in it, it asks for them.
    mended = replace(used, overlay=_OVERLAY_PLACEHOLDER) if overlays else used
    warnings += schema_warnings + (other if is_other_release else best).comparison.compare_requirements()[1]
    return Checked(
        sdk=target,
        schema=package.origin,
        compared=len(best.verdicts),
        drift=best.drift,
        cause=cause,
        diffs=_diffs(best),
        detected=_options_beyond(used, settings),
        matching_dialect=(other.generator.dialect or "none") if is_other_release else None,
        overlays=overlays,
        hand_written=best.comparison.hand_written(best.drift),
        crlf_files=list(best.verdicts.values()).count("line ends"),
        mend=_mend(mended, configured, config, existing, best.drift) if best.drift else [],
        warnings=warnings,
    )


def _load(
    source: str, settings: Settings, existing: ExistingSdk
) -> tuple[Package, list[Problem], str | None]:
    """The package, warnings, and the value of `--version`."""
    document = read_document(source)
    version = version_to_set(document, settings.version, existing.version)
    return *bind_document(document, source, settings.refs, version), version


def _best_attempt(
    generators: list[Generator],
    comparison: Callable[[Generator], Comparison],
    jobs: int | None,
    best: _Attempt | None = None,
) -> _Attempt:
    """The first generator that leaves the least drift. Each is tried on a few files before all."""
    for generator, made in workable(generators, lambda each: (each, comparison(each)), required=not best):
        if best and not _mends_some(made, best.drift):
            continue
        verdicts = made.verdicts(jobs)
        attempt = _Attempt(generator, made, verdicts, made.drift(verdicts))
        if not best or len(attempt.drift) < len(best.drift):
            best = attempt
        if not best.drift:
            break
    assert best
    return best


def _mends_some(made: Comparison, drift: list[Drift]) -> bool:
    probed = drift[:: len(drift) // _PROBED_FILES + 1]
    verdicts = made.verdicts(1, [entry.path for entry in probed if entry.path in made.sdk])
    return not {entry.path for entry in probed} <= {entry.path for entry in made.drift(verdicts)}


def _cause(existing: ExistingSdk, package_dir: str, wants_earlier: bool) -> str:
    if not existing.detected:
        return "it holds no generated SDK"
    if existing.detected.package not in (package_dir, ""):
        return f"it holds the package {existing.detected.package}, and the schema gives {package_dir}"
    if existing.earlier_own and not wants_earlier:
        return f"an older sdkgen wrote it ({existing.earlier_own}), so regenerate it"
    if existing.predates_dialects:
        return f"its generator is older than {distinct_releases()[0]}, the oldest that sdkgen reproduces"
    return ""


def _diffs(attempt: _Attempt) -> list[FileDiff]:
    files, expected = attempt.comparison.files, attempt.comparison.expected
    edited = [entry.path for entry in attempt.drift if entry.status == "edited" and not entry.remark]
    return [
        compare_file(path, with_unix_lines(files[path]), with_unix_lines(expected(path)))
        for path in edited[:_DIFFED_FILES]
    ]


def _options_beyond(used: Settings, base: Settings) -> dict[str, str]:
    values = {field: getattr(used, field) for field in _OPTION_FIELDS}
    return {
        "--" + field.replace("_", "-"): value
        for field, value in values.items()
        if value is not None and value != getattr(base, field)
    }


def _mend(
    used: Settings, configured: Settings, config: FilePath | None, existing: ExistingSdk, drift: list[Drift]
) -> list[str]:
    target = str(used.output)
    is_folder = existing.tree.kind == "folder"
    if not is_folder:
        folder = (os.path.dirname(target) or os.curdir) if os.path.exists(target) else "dist"
    elif existing.is_bare_package or existing.project_prefix:
        folder = os.path.normpath(os.path.join(target, existing.project_prefix or os.pardir))
    else:
        folder = target
    command = ["sdkgen", "generate"]
    command += [str(used.schema)] if used.schema != configured.schema else []
    command += ["-o", folder] if folder != configured.output else []
    command += ["--config", os.fspath(config)] if config and config != str(find_settings()) else []
    for option in _options_beyond(used, configured).items():
        command += option
    for ref in used.refs:
        command += ["--ref", ref] if ref not in configured.refs else []
    if not is_folder:
        command.append("--wheel")
    is_foreign = any(entry.foreign for entry in drift) if is_folder else _is_foreign_wheel(target, existing)
    return [*command, "--force"] if is_foreign else command


def _is_foreign_wheel(target: str, existing: ExistingSdk) -> bool:
    from sdkgen.output.wheel import is_ours

    folders = [path.removesuffix("/WHEEL") for path in existing.tree if path.endswith(".dist-info/WHEEL")]
    return os.path.exists(target) and not all(is_ours(Path(target), folder) for folder in folders)
