from typing import Any

import click

from sdkgen.cli.generation_options import format_option, generation_options, path_type, schema_argument
from sdkgen.cli.terminal import show_problems


@click.command()
@schema_argument
@click.argument("sdk", required=False, type=path_type)
@generation_options
@click.option("--exclude", multiple=True, metavar="GLOB", help="Let these files drift. Repeatable.")
@format_option
def check(form: str, **arguments: Any) -> None:
    """Fail if an SDK is not what its schema generates.

    SDK is a folder, a wheel, an sdist or name==version; nothing in it is changed. The version, dialect, tool
    name and --local are detected from it unless given. Exits with 1 if a file is edited, missing or stale,
    or if a wheel or sdist installs anything else.
    """
    from sdkgen.cli.output import emit, wants_colour
    from sdkgen.report.check import check_text
    from sdkgen.workflows.check import check

    result = check(**arguments)
    if form == "text":
        show_problems(result.warnings)
        report = check_text(result, wants_colour())
    else:
        from sdkgen.report.check_ci import check_github, check_json

        report = check_json(result) if form == "json" else check_github(result)
    emit([report.encode(), b"\n"], pager=False)
    if result.drift:
        raise SystemExit(1)
