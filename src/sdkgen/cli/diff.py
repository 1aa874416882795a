from typing import TYPE_CHECKING

import click

from sdkgen.cli.options import jobs_option

if TYPE_CHECKING:
    pass

FORMATS = ("text", "patch", "json", "markdown", "html")


@click.command()
@click.argument("old", type=click.Path(readable=False))
@click.argument("new", type=click.Path(readable=False))
@click.option("--stat", is_flag=True, help="Stop after the list of files.")
@click.option("--format", "form", type=click.Choice(FORMATS), default="text")
@jobs_option
def diff(old: str, new: str, stat: bool, form: str, jobs: int | None) -> None:
    """Show what changed between two versions of an SDK."""
    from sdkgen.cli.output import emit
    from sdkgen.report.diff_text import diff_text
    from sdkgen.workflows.diff import diff

    emit(diff_text(diff(old, new, hunks=not stat, jobs=jobs), stat=stat))
