import os
from typing import Any

import click

from sdkgen.cli.generation_options import generation_options, path_type, schema_argument
from sdkgen.cli.terminal import show_problems


@click.command()
@schema_argument
@click.argument("parameters", nargs=-1, metavar="[PARAMETER]...")
@click.option("--output", "-o", type=path_type, metavar="DIR", help="The folder that receives the project.")
@click.option("--wheel/--no-wheel", default=None, help="Write a wheel into the folder, not a project.")
@click.option("--sdist/--no-sdist", default=None, help="Likewise an sdist. Give both for a release.")
@click.option(
    "--force", is_flag=True, help="Replace files that sdkgen did not generate, or that were edited."
)
@generation_options
@click.option("--language", metavar="python", help="As gen-sdk: write to DIR/python, by default sdk/python.")
@click.option("--out", type=path_type, metavar="DIR", help="As gen-sdk: short for -o DIR/python.")
@click.option("--overlays", type=path_type, metavar="DIR", help="As gen-sdk: short for --overlay DIR/python.")
def generate(**arguments: Any) -> None:
    """Generate the Python SDK of a provider's schema.

    SCHEMA is a JSON or YAML file, or - for standard input. It may also be a provider's binary or plugin
    folder, which `pulumi` then runs, with any PARAMETERs. Files in DIR that sdkgen did not generate stay,
    and a run that fails changes nothing.
    """
    from sdkgen.report.generate import generated_text
    from sdkgen.workflows.generate import generate
    from sdkgen.workflows.settings import LANGUAGE

    # On a line that was written for gen-sdk, `-o` is short for `--out`.
    output = arguments["output"]
    if arguments["language"] and output and os.path.basename(os.path.normpath(output)) != LANGUAGE:
        arguments["output"] = os.path.join(output, LANGUAGE)
    result = generate(**arguments)
    show_problems(result.warnings)
    click.echo(generated_text(result).encode())
