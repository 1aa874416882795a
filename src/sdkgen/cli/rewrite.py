"""`sdkgen rewrite`."""

import sys
from typing import TYPE_CHECKING

import click

from sdkgen.cli import COULD_NOT_RUN
from sdkgen.cli.options import jobs_option

if TYPE_CHECKING:
    from sdkgen.linediff import FileDiff


@click.command()
@click.argument("paths", nargs=-1, required=True, metavar="PATH...", type=click.Path())
@click.option("--check", is_flag=True, help="Write nothing; list the files that would change.")
@click.option("--diff", is_flag=True, help="Write nothing; print the changes as a patch.")
@jobs_option
def rewrite(paths: tuple[str, ...], check: bool, diff: bool, jobs: int | None) -> None:
    """Move Python code from `builtins` to `_builtins`, in place.

    Each PATH is a module or a folder. Only modules that import `builtins` change. The exit status is 1
    if a file had to be left alone or, with --check or --diff, would change.
    """
    from sdkgen.cli.terminal import show_problems
    from sdkgen.report.rewrite import rewrite_problems, rewrite_summary
    from sdkgen.report.safe_text import printable
    from sdkgen.workflows.rewrite import rewrite as run

    def show_patch(file: "FileDiff") -> None:
        from sdkgen.report.diff_patch import file_patch

        patch = file_patch(file)
        click.echo(printable(patch.decode(errors="replace")) if sys.stdout.isatty() else patch, nl=False)

    result = run(*paths, check=check, diff=show_patch if diff else None, jobs=jobs)
    pending = [] if result.written else result.with_status("changed")
    if not diff:
        for file in pending:
            click.echo(f"would rewrite {printable(file.path)}")
    problems = rewrite_problems(result)
    show_problems(problems)
    click.echo(rewrite_summary(result), err=diff)
    if result.with_status("failed"):
        raise SystemExit(COULD_NOT_RUN)
    if pending or problems:
        raise SystemExit(1)
