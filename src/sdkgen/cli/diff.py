"""`sdkgen diff`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from sdkgen.cli.options import failure_condition, fetch_refs_option, jobs_option, ref_option
from sdkgen.cli.output import emit, format_for, is_terminal, output_options, protect, wants_colour

if TYPE_CHECKING:
    from sdkgen.api.results import Effect
    from sdkgen.workflows.diff import Diff

    _FailOn = str | frozenset[Effect] | None

_FORMATS = ("text", "patch", "json", "markdown", "html")


@click.command()
@click.argument("old", type=click.Path(readable=False))
@click.argument("new", type=click.Path(readable=False))
@click.option("--stat", is_flag=True, help="Stop after the list of files.")
@click.option("--fold", is_flag=True, help="Hide what a change of generator did, and count it by rule.")
@click.option("--api", is_flag=True, help="Say what changes for a Python program, in place of the lines.")
@click.option("--audit", is_flag=True, help="Add the new lines that the generator does not explain.")
@click.option("--include", multiple=True, metavar="GLOB", help="Compare only these files. Repeatable.")
@click.option("--exclude", multiple=True, metavar="GLOB", help="Leave these files out. Repeatable.")
@click.option(
    "--ignore",
    multiple=True,
    metavar="RULE|PATH",
    help="Leave API findings out, beside those that sdkgen.toml names. Repeatable.",
)
@click.option(  # not `config_option`, whose search would cost every plain diff the import of the settings
    "--config",
    type=click.Path(readable=False),
    metavar="FILE",
    help="Where to read `[api] ignore`. Default: the nearest sdkgen.toml; '' for none.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(_FORMATS),
    help="`patch` is for `git apply`, `markdown` for a pull request, `html` for a browser. "
    "Default: as the extension of -o says, or text.",
)
@click.option(
    "--fail-on",
    metavar="any|breaking|EFFECTS",
    callback=lambda context, option, text: failure_condition(text),
    help="Exit 1 if anything is reported, if a change can break a program, or if one has one of these "
    "effects: crashes, deploys, types, install, none (with commas between).",
)
@output_options
@ref_option
@fetch_refs_option
@jobs_option
def diff(
    old: str,
    new: str,
    stat: bool,
    fold: bool,
    api: bool,
    audit: bool,
    include: tuple[str, ...],
    exclude: tuple[str, ...],
    ignore: tuple[str, ...],
    config: str | None,
    form: str | None,
    output: str | None,
    fail_on: "_FailOn",
    color: str,
    no_pager: bool,
    refs: tuple[str, ...],
    fetch_refs: bool | None,
    jobs: int | None,
) -> None:
    """Show what changed between two versions of an SDK.

    OLD and NEW are each a wheel, an sdist, a folder, a schema or name==version. Neither is ever imported.
    """
    from sdkgen.cli.terminal import download_warnings, show_problems
    from sdkgen.report.disclosures import selection_options
    from sdkgen.support.errors import Problem
    from sdkgen.workflows.diff import diff

    protect(output, old, new, *refs, _settings_file(config) if output else None)
    form = format_for(form, output, _FORMATS)
    is_patch, is_html = form == "patch", form == "html"
    judged = (api and not is_patch) or is_html or fail_on not in (None, "any")
    with download_warnings(old, new, *refs) as logged:
        result = diff(
            old,
            new,
            include=include,
            exclude=exclude,
            refs=refs,
            fetch_refs=bool(fetch_refs),
            lines=not api or stat or fold or form not in ("text", "json"),
            hunks=is_patch or (form != "json" and not stat),
            patch=is_patch,
            fold=(fold and not is_patch) or is_html,
            unfolded=is_html,
            api=judged,
            ignore=(*_ignored_in_settings(config), *ignore) if judged else (),
            audit=audit,
            jobs=jobs,
        )
    notes = [*result.warnings]
    if is_patch:
        # A patch has no place for anything but changes.
        given = [name for name, on in (("--fold", fold), ("--stat", stat), ("--api", api)) if on]
        messages = [f"{name} does not apply to a patch" for name in given]
        messages += [f"potentially problematic release: {reason}" for reason in result.reasons]
        messages += [f"the patch leaves out {', '.join(result.left_out)}"] if result.left_out else []
        messages += result.caveats
        messages += [f"the patch is limited by {' '.join(selection_options(result))}"] * result.is_partial
        notes += [Problem(message, warning=True) for message in messages]
    show_problems(notes)
    result = result._replace(warnings=[*logged, *result.warnings])

    chunks = _report(result, form, colour=wants_colour(color, output), stat=stat, fold=fold, jobs=jobs)
    if is_patch and is_terminal(output):
        from sdkgen.report.diff_text import printable_bytes

        chunks = (printable_bytes(chunk) for chunk in chunks)
    emit(chunks, output, pager=not no_pager)
    if is_html and not fold:
        result = result._replace(files=result.unfolded)
    if _fails(result, fail_on, only_api=api and not (fold or stat or is_patch)):
        raise SystemExit(1)


def _settings_file(config: str | None) -> str | None:
    from sdkgen.workflows.settings import find_settings

    path = find_settings() if config is None else config
    return str(path) if path else None


def _ignored_in_settings(config: str | None) -> tuple[str, ...]:
    from sdkgen.workflows.settings import read_settings

    return read_settings(_settings_file(config)).api.ignore


def _report(
    result: "Diff", form: str, *, colour: bool, stat: bool, fold: bool, jobs: int | None
) -> Iterable[bytes]:
    if form == "text":
        from sdkgen.report.diff_text import diff_text

        return diff_text(result, colour, stat)
    if form == "patch":
        from sdkgen.report.diff_patch import patch

        return patch(result.files or ())
    if form == "json":
        from sdkgen.report.diff_json import diff_json

        return [diff_json(result).encode()]
    if form == "markdown":
        from sdkgen.report.diff_markdown import diff_markdown

        return [diff_markdown(result).encode()]
    from sdkgen.report.diff_html import diff_html

    return [diff_html(result, start_folded=fold, jobs=jobs).encode()]


def _fails(result: "Diff", fail_on: "_FailOn", *, only_api: bool) -> bool:
    """What could not be compared fails too: it may hold the change."""
    report = result.api
    if isinstance(fail_on, frozenset):
        return bool(report and report.fails_on(fail_on))
    if fail_on == "breaking":
        return bool(report and (report.is_breaking or report.not_compared))
    findings = report and (report.findings or report.not_compared)
    return fail_on == "any" and bool(findings or result.reasons or (result.files and not only_api))
