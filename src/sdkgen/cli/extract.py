"""`sdkgen extract`."""

import click

from sdkgen.cli.options import jobs_option, ref_option


@click.command()
@click.argument("sdk", type=click.Path(readable=False))
@click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False),
    metavar="SCHEMA",
    help="Write the schema here, as JSON. Default: standard output.",
)
@ref_option
@jobs_option
def extract(sdk: str, output: str | None, refs: tuple[str, ...], jobs: int | None) -> None:
    """Recover a package schema from an SDK.

    SDK is a wheel, an sdist, a folder or name==version, and is never imported. Prints the options with which
    `sdkgen generate` gives the SDK back: to standard error, if the schema takes standard output.
    """
    from sdkgen.cli.output import emit
    from sdkgen.cli.terminal import show_problems
    from sdkgen.report.extract import extraction_text, schema_json
    from sdkgen.workflows.extract import extract

    output = None if output == "-" else output
    result = extract(sdk, refs=refs, jobs=jobs)
    show_problems(result.warnings)
    emit([schema_json(result)], output, pager=False)
    click.echo(extraction_text(result, output).encode(), err=output is None)
