"""`sdkgen upgrade`."""

from typing import TYPE_CHECKING

import click

from sdkgen.cli.options import failure_condition, ref_option
from sdkgen.cli.output import emit, format_for, is_terminal, output_options, protect, wants_colour

if TYPE_CHECKING:
    from sdkgen.api.results import Effect
    from sdkgen.upgrading.outcome import Upgrade

_FORMATS = ("text", "json", "markdown", "github")


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
@click.option(
    "--from",
    "old",
    multiple=True,
    metavar="SDK",
    help="The version in use: an SDK, or a requirements or lock file, also as REV:PATH. Repeatable. "
    "Default: what the project's lock, virtual environment or requirements have.",
)
@click.option(
    "--to", "new", multiple=True, metavar="SDK", help="The new one, likewise. Default: the newest release."
)
@click.option("--fix", is_flag=True, help="Make the fixes that keep the meaning.")
@click.option("--unsafe", is_flag=True, help="Also take guessed successors, and delete what has none.")
@click.option("--diff", is_flag=True, help="Write nothing; print the fixes as a patch.")
@click.option(
    "--state",
    type=click.Path(readable=False, allow_dash=True),
    metavar="FILE",
    help="Also check the resources in this output of `pulumi stack export`.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(_FORMATS),
    help="`markdown` is for a comment on a pull request, and `github` annotates its lines. "
    "Default: as the extension of -o says, or text.",
)
@click.option(
    "--fail-on",
    metavar="EFFECTS",
    default="breaking",
    callback=lambda context, option, text: _effects(text),
    help="Exit 1 if a finding with one of these effects is left: crashes, deploys, types, install, none "
    "(with commas between), or any. Default: crashes,deploys.",
)
@click.option(
    "--ignore",
    multiple=True,
    metavar="RULE|PATH",
    help="Neither report nor fix this rule, or anything in this file, folder or glob. Repeatable.",
)
@output_options
@ref_option
def upgrade(
    paths: tuple[str, ...],
    old: tuple[str, ...],
    new: tuple[str, ...],
    fix: bool,
    unsafe: bool,
    diff: bool,
    state: str | None,
    form: str | None,
    fail_on: "frozenset[Effect]",
    ignore: tuple[str, ...],
    output: str | None,
    color: str,
    no_pager: bool,
    refs: tuple[str, ...],
) -> None:
    """Find the lines of a program that an upgrade of its SDKs breaks, and fix them.

    Each PATH is a Pulumi project or a file; the default is the working folder. Neither the program nor an
    SDK is ever imported. The exit status is 1 if a breaking finding is left.
    """
    from sdkgen.workflows.upgrade import upgrade

    if unsafe and not (fix or diff):
        raise click.UsageError("--unsafe goes with --fix or --diff.")
    result = upgrade(
        *paths,
        old=old,
        new=new,
        fix=fix,
        unsafe=unsafe,
        diff=diff,
        state=state,
        ignore=ignore,
        refs=refs,
        on_inputs=(lambda inputs: protect(output, *inputs)) if output else None,
    )
    form = format_for(form, output, _FORMATS)
    if diff and form == "text":
        _show_patch(result, output, pager=not no_pager)
    else:
        report = _report(result, form, wants_colour(color, output), fix, diff)
        emit([report.encode(errors="backslashreplace")], output, pager=not (no_pager or fix))
    if result.fails_on(fail_on):
        raise SystemExit(1)


def _effects(text: str) -> "frozenset[Effect]":
    from sdkgen.api.results import Effect

    condition = failure_condition(text)
    if isinstance(condition, frozenset):
        return condition
    return frozenset(Effect if condition == "any" else (Effect.CRASHES, Effect.DEPLOYS))


def _report(result: "Upgrade", form: str, colour: bool, fix: bool, diff: bool) -> str:
    if form == "text":
        from sdkgen.report.upgrade_text import upgrade_text

        return upgrade_text(result, colour, show_install=fix or result.ok)
    if form == "github":
        from sdkgen.report.upgrade_github import upgrade_github

        return upgrade_github(result)
    if form == "json":
        from sdkgen.report.upgrade_json import upgrade_json

        return upgrade_json(result, _patch(result) if diff else None)
    from sdkgen.report.upgrade_markdown import upgrade_markdown

    return upgrade_markdown(result, result.file_diffs() if diff else ())


def _patch(result: "Upgrade") -> bytes:
    from sdkgen.report.diff_patch import patch

    return b"".join(patch(result.file_diffs()))


def _show_patch(result: "Upgrade", output: str | None, pager: bool) -> None:
    """The patch is the result, so the words go to stderr."""
    from sdkgen.report.diff_text import printable_bytes
    from sdkgen.report.upgrade_text import upgrade_outline

    emit([printable_bytes(_patch(result)) if is_terminal(output) else _patch(result)], output, pager=pager)
    click.echo(upgrade_outline(result), err=True)
