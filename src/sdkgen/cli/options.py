"""Options that several commands share."""

import click

jobs_option = click.option(
    "--jobs", "-j", type=click.IntRange(min=1), metavar="N", help="Processes to use. Default: one per core."
)
ref_option = click.option(
    "--ref",
    "refs",
    multiple=True,
    metavar="SOURCE",
    help="A package that the schema refers to: a schema, a folder of schemas, or an SDK. Repeatable.",
)
