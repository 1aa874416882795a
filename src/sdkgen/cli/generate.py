from typing import Any

import click

from sdkgen.cli.generation_options import generation_options, path_type, schema_argument
from sdkgen.cli.terminal import show_problems


@click.command()
@schema_argument
@click.option(
    "--output", "--out", "-o", type=path_type, metavar="DIR", help="The folder that receives the project."
)
@click.option("--wheel", is_flag=True, help="Write a wheel into the folder, not a project.")
@click.option(
    "--force", is_flag=True, help="Replace files that sdkgen did not generate, or that were edited."
)
@generation_options
def generate(**arguments: Any) -> None:
    """Generate the Python SDK of a provider's schema.

    SCHEMA is a JSON or YAML file, or - for standard input. Files in DIR that sdkgen did not generate stay,
    and a run that fails changes nothing.
    """
    from sdkgen.report.generate import generated_text
    from sdkgen.workflows.generate import generate

    result = generate(**arguments)
    show_problems(result.warnings)
    click.echo(generated_text(result).encode())
