from typing import Any

import click

from sdkgen.cli.generation_options import generation_options, path_type, schema_argument
from sdkgen.cli.terminal import show_problems


@click.command()
@schema_argument
@click.argument("sdk", required=False, type=path_type)
@generation_options
def check(**arguments: Any) -> None:
    """Fail if an SDK is not what its schema generates.

    SDK is a folder, a wheel, an sdist or name==version; nothing in it is changed. The version, dialect and
    tool name are detected from it unless given. Exits with 1 if a file is edited, missing or stale, or
    if a wheel or sdist installs anything else.
    """
    from sdkgen.cli.output import emit, wants_colour
    from sdkgen.report.check import check_text
    from sdkgen.workflows.check import check

    result = check(**arguments)
    show_problems(result.warnings)
    emit([check_text(result, wants_colour()).encode(), b"\n"], pager=False)
    if result.drift:
        raise SystemExit(1)
