"""Finds the generator that comes closest to an existing SDK, and says how the SDK still differs."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.dialects import EARLIER_OWN_RELEASES, distinct_releases
from sdkgen.distribution.paths import dist_info_paths
from sdkgen.linediff import FileDiff, compare_file
from sdkgen.reproduce.drift import UNKNOWN_UTILITIES, Drift, FileVerdict, SdkComparison
from sdkgen.reproduce.existing import ExistingSdk, Generator
from sdkgen.reproduce.search import closest, probed, workable
from sdkgen.schema.model import ObjectRef, ObjectType, Package
from sdkgen.schema.refusals import require_accepted
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.line_ends import with_unix_lines

_DIFFED_FILES = 10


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
    excluded: list[str]  # files that have drifted, and that `--exclude` allows to
    generator: str | None  # the tool that wrote the SDK, unless sdkgen did
    folder: str | None  # where the project is, if the SDK is a folder on disk

    @property
    def ok(self) -> bool:
        return not self.drift


_Candidate = tuple[Generator, SdkComparison]


class _Attempt(NamedTuple):
    generator: Generator
    comparison: SdkComparison
    verdicts: dict[str, FileVerdict]
    drift: list[Drift]
    excluded: list[Drift]


def check_sdk(
    package: Package,
    options: Options,
    existing: ExistingSdk,
    asked: Generator,
    *,
    is_pinned: bool,
    finds_overlays: bool,
    selected: Callable[[str], bool],
    jobs: int | None,
) -> tuple[Checked, Generator, bool]:
    """The result, but for `detected` and `mend`, the generator that it holds for, and whether `generate`
    refuses that one.

    `is_pinned` says that sdkgen.toml has a bare `generate` write this SDK, so that an option which it
    leaves out has its default. Only the `selected` files can drift.
    """
    wants_earlier = asked.dialect in EARLIER_OWN_RELEASES

    def comparison(generator: Generator) -> _Candidate:
        chosen = generator.options(options)
        made = SdkComparison(package, chosen, existing, wants_earlier, jobs)
        if finds_overlays and (found := existing.overlays(package, made.sdk, made.sdk.package_dir)):
            made = SdkComparison(package, replace(chosen, overlays=found), existing, wants_earlier, jobs)
        return generator, made

    def with_drift(earlier: _Attempt, found: list[Drift]) -> _Attempt:
        return earlier._replace(
            drift=sorted(earlier.drift + [entry for entry in found if selected(entry.path)]),
            excluded=sorted(earlier.excluded + [entry for entry in found if not selected(entry.path)]),
        )

    def attempt(candidate: _Candidate) -> _Attempt:
        generator, made = candidate
        verdicts = made.verdicts(jobs)
        return with_drift(_Attempt(generator, made, verdicts, [], []), made.drift(verdicts))

    def search(generators: list[Generator], best: _Attempt | None = None) -> _Attempt:
        made = workable(generators, comparison, required=not best)
        return closest(made, attempt, lambda each: len(each.drift), _mends_some, best)

    candidates = [asked] if is_pinned else existing.generators(asked, package)
    if all(candidate.dialect == asked.dialect for candidate in candidates):
        require_accepted(options.dialect, package.refusals)
    best = search(candidates)
    if best.drift and best.generator.dialect in EARLIER_OWN_RELEASES and not wants_earlier:
        # Nobody chose that dialect: it was the default then, and today's default takes its place.
        best = search([best.generator._replace(dialect=None)])
    refusal = None
    if not asked.dialect and (best.drift or _has_newer_functions(package)):
        refusal = _refusal(package, best.comparison.options)
    if refusal:
        # Releases with the same output can differ in the schemas that they accept.
        made = workable(candidates, comparison, required=False)
        accepting = next((found for found in made if not _refusal(package, found[1].options)), None)
        if accepting and len((alike := attempt(accepting)).drift) <= len(best.drift):
            best, refusal = alike, None
    detectable = existing.generators(asked._replace(dialect=None), package)
    other = search([other for other in detectable if other not in candidates], best)

    is_other_release = bool(best.drift and not other.drift)
    cause = _cause(existing, best.comparison.sdk.package_dir, wants_earlier) if best.drift else ""
    if existing.tree.kind != "folder" and existing.detected:
        from sdkgen.reproduce.extras import extras

        listed = {entry.path for entry in best.drift + best.excluded}
        added = [entry for entry in extras(existing, best.comparison.sdk) if entry.path not in listed]
        best = with_drift(best, added)
        is_other_release = is_other_release and not any(selected(entry.path) for entry in added)
    if not (compared := sum(map(selected, best.verdicts))):
        raise SdkgenError(Problem("--exclude leaves no file to compare"))
    checked = Checked(
        sdk=existing.tree.origin,
        schema=package.origin,
        compared=compared,
        drift=best.drift,
        cause=cause,
        diffs=_diffs(best),
        detected={},
        matching_dialect=(other.generator.dialect or "none") if is_other_release else None,
        overlays=sorted(best.comparison.options.overlays) if finds_overlays else [],
        hand_written=best.comparison.hand_written(best.drift + best.excluded),
        crlf_files=list(best.verdicts.values()).count("line ends"),
        mend=[],
        warnings=(other if is_other_release else best).comparison.compare_requirements()[1]
        + ([refusal] if refusal else []),
        excluded=[entry.path for entry in best.excluded],
        generator=existing.detected.tool_name if existing.detected and existing.is_upstreams else None,
        folder=existing.project_folder
        if existing.tree.kind == "folder" and not existing.tree.alias
        else None,
    )
    return checked, best.generator, bool(refusal)


def _has_newer_functions(package: Package) -> bool:
    """Whether a release may refuse it, and yet have the bytes of one that does not."""
    return any(
        function.argument_order or not isinstance(function.result, ObjectType | ObjectRef | None)
        for function in package.functions.values()
    )


def _refusal(package: Package, options: Options) -> Problem | None:
    """A warning, if `generate` would stop on these options."""
    if options.dialect.mended:
        return None
    try:
        require_accepted(options.dialect, package.refusals)
        GeneratedSdk(package, replace(options, lazy=False))
    except SdkgenError as error:
        first = error.problems[0]
        message = f"the SDK's generator cannot generate this schema: {first.message}"
        return Problem(message, first.where, "use a newer generator, or sdkgen without --dialect", True)
    return None


def _mends_some(candidate: _Candidate, best: _Attempt) -> bool:
    _, made = candidate
    paths = probed([entry.path for entry in best.drift])
    verdicts = made.verdicts(1, [path for path in paths if path in made.sdk])
    return not set(paths) <= {entry.path for entry in made.drift(verdicts)}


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
    edited = [entry.path for entry in attempt.drift if entry.remark == UNKNOWN_UTILITIES] + edited
    return [
        compare_file(path, with_unix_lines(files[path]), with_unix_lines(expected(path)))
        for path in edited[:_DIFFED_FILES]
    ]


def where_to_mend(target: str, existing: ExistingSdk, drift: list[Drift]) -> tuple[str, list[str]]:
    """The output folder and the flags with which `generate` replaces the SDK that `target` names."""
    if existing.tree.kind == "folder":
        is_project = not existing.is_bare_package and not existing.project_prefix
        project = os.path.normpath(os.path.join(target, existing.project_prefix or os.pardir))
        return target if is_project else project, ["--force"] if any(entry.foreign for entry in drift) else []
    flag = "--sdist" if existing.tree.kind == "sdist" else "--wheel"
    if not os.path.exists(target):
        return "dist", [flag]

    from sdkgen.output.sdist import is_our_sdist
    from sdkgen.output.wheel import is_ours

    if existing.tree.kind == "sdist":
        is_replaceable = is_our_sdist(Path(target))
    else:
        folders = [path.partition("/")[0] for path in dist_info_paths(existing.tree, "WHEEL")]
        is_replaceable = all(is_ours(Path(target), folder) for folder in folders)
    return os.path.dirname(target) or os.curdir, [flag] if is_replaceable else [flag, "--force"]
