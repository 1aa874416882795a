"""`sdkgen audit`."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

import click

from sdkgen.cli.options import jobs_option, ref_option
from sdkgen.cli.output import emit, format_for, output_options, protect, wants_colour

if TYPE_CHECKING:
    from sdkgen.accounting.result import Audit

_FORMATS = ("text", "json", "markdown", "html")


@click.command()
@click.argument("sdk", type=click.Path(readable=False))
@click.option(
    "--schema",
    type=click.Path(readable=False),
    metavar="SCHEMA",
    help="Regenerate from this schema, which also vouches for the SDK's data. Default: extract one.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(_FORMATS),
    help="Default: what the extension of -o says, or else text.",
)
@output_options
@ref_option
@jobs_option
def audit(
    sdk: str,
    schema: str | None,
    form: str | None,
    output: str | None,
    color: str,
    no_pager: bool,
    refs: tuple[str, ...],
    jobs: int | None,
) -> None:
    """Prove that an SDK is only generated code.

    SDK is a wheel, an sdist, a folder or name==version, and is never imported. Exits with 1 if a file is
    modified, hand-written or unverified.
    """
    from sdkgen.cli.terminal import download_warnings, show_problems
    from sdkgen.workflows.audit import audit

    protect(output, sdk, schema, *refs)
    with download_warnings(sdk, *refs) as logged:
        result = audit(sdk, schema=schema, refs=refs, jobs=jobs)
    show_problems(result.warnings)
    result = result._replace(warnings=[*logged, *result.warnings])
    form = format_for(form, output, _FORMATS)
    emit(_report(result, form, wants_colour(color, output)), output, pager=not no_pager)
    if not result.clean:
        raise SystemExit(1)


def _report(result: "Audit", form: str, colour: bool) -> Iterable[bytes]:
    if form == "markdown":
        from sdkgen.report.audit_markdown import audit_markdown

        return [audit_markdown(result).encode()]
    if form == "html":
        from sdkgen.report.audit_html import audit_html

        return [audit_html(result).encode()]
    from sdkgen.report.audit_text import audit_json, audit_text

    return [audit_json(result).encode()] if form == "json" else audit_text(result, colour)
