from typing import Any

import click

from sdkgen.cli.generation_options import config_option, path_type
from sdkgen.cli.options import jobs_option
from sdkgen.cli.terminal import show_problems


@click.command()
@click.argument("sdk", required=False, type=path_type)
@click.option("--output", "--out", "-o", type=path_type, metavar="DIR", help="The folder that receives it.")
@click.option(
    "--for",
    "programs",
    multiple=True,
    type=path_type,
    metavar="PATH",
    help="Keep only what this program, a folder or a file, can reach. Repeatable.",
)
@click.option(
    "--keep",
    multiple=True,
    metavar="NAME",
    help="Keep this module, resource or function, such as s3 or s3.Bucket. Repeatable.",
)
@click.option("--wheel/--no-wheel", default=None, help="Write a wheel into the folder, not a project.")
@click.option("--check", is_flag=True, help="Write nothing; fail if more is needed than the folder has.")
@click.option("--force", is_flag=True, help="Replace files that sdkgen did not write, or that were edited.")
@config_option
@jobs_option
def slim(**arguments: Any) -> None:
    """Write a stand-in for a published SDK that loads only what is used.

    SDK is a wheel, an sdist, a project's folder or name==version. The stand-in has its name and version,
    and sends exactly what it sends.
    """
    from sdkgen.report.slim import slimmed_text
    from sdkgen.workflows.slim import slim

    result = slim(**arguments)
    show_problems(result.warnings)
    click.echo(slimmed_text(result).encode())
    if not result.ok:
        raise SystemExit(1)
