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
@click.option("--force", is_flag=True, help="Replace a SCHEMA that has other content.")
@ref_option
@jobs_option
def extract(sdk: str, output: str | None, force: bool, refs: tuple[str, ...], jobs: int | None) -> None:
    """Recover a package schema from an SDK.

    SDK is a wheel, an sdist, a folder or name==version, and is never imported. Prints the options with which
    `sdkgen generate` gives the SDK back: to standard error, if the schema takes standard output.
    """
    from sdkgen.cli.output import emit, protect
    from sdkgen.cli.terminal import show_problems
    from sdkgen.report.extract import extraction_text, schema_json
    from sdkgen.workflows.extract import extract

    output = None if output == "-" else output
    protect(output, sdk, *refs)
    result = extract(sdk, refs=refs, jobs=jobs)
    show_problems(result.warnings)
    schema = schema_json(result)
    if output is not None and not force:
        _refuse_other_content(output, schema)
    emit([schema], output, pager=False)
    click.echo(extraction_text(result, output).encode(), err=output is None)


def _refuse_other_content(output: str, schema: bytes) -> None:
    """A provider's real schema says more than an extracted one, so it must not be replaced by accident."""
    from pathlib import Path

    from sdkgen.output.record import as_written
    from sdkgen.support.errors import Problem, SdkgenError

    if Path(output).is_file() and as_written(Path(output).read_bytes()).strip() not in (b"", schema.strip()):
        hint = "give -o a new name, or pass --force to replace it"
        raise SdkgenError(Problem("the file exists, and has other content", output, hint))
