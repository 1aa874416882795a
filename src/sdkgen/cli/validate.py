from typing import Any

import click

from sdkgen.cli.generation_options import config_option, format_option, schema_argument, version_option
from sdkgen.cli.options import fetch_refs_option, ref_option


@click.command()
@schema_argument
@ref_option
@fetch_refs_option
@version_option
@click.option("--dialect", metavar="RELEASE", help="Also fail on what that upstream release rejects.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@format_option
@config_option
def validate(strict: bool, form: str, **arguments: Any) -> None:
    """Report everything that is wrong with a schema.

    SCHEMA is a JSON or YAML file, - for standard input, or a provider's binary or plugin folder, which
    `pulumi` then runs. Exits with 1 if there is an error.
    """
    from sdkgen.report.validate import validation_github, validation_json, validation_text
    from sdkgen.workflows.validate import validate

    result = validate(**arguments)
    report = {"text": validation_text, "json": validation_json, "github": validation_github}[form]
    click.echo(report(result).encode())
    if result.errors or (strict and result.warnings):
        raise SystemExit(1)
