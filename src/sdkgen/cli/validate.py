from typing import Any

import click

from sdkgen.cli.generation_options import config_option, schema_argument, version_option
from sdkgen.cli.options import ref_option


@click.command()
@schema_argument
@ref_option
@version_option
@click.option("--dialect", metavar="RELEASE", help="Also fail on what that upstream release rejects.")
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
@config_option
def validate(strict: bool, **arguments: Any) -> None:
    """Report everything that is wrong with a schema.

    SCHEMA is a JSON or YAML file, or - for standard input. Exits with 1 if there is an error.
    """
    from sdkgen.report.validate import validation_text
    from sdkgen.workflows.validate import validate

    result = validate(**arguments)
    click.echo(validation_text(result).encode())
    if result.errors or (strict and result.warnings):
        raise SystemExit(1)
