"""Prints the benchmark's tables as Markdown."""

import os
import platform
import re
import subprocess
from pathlib import Path

import click
import psutil

from benchmarks import inputs, scaling, slim, survey, table, targets
from benchmarks.measuring import JobFailedError, measure
from sdkgen.support.errors import SdkgenError
from sdkgen.support.parallel import available_cores
from tests.support.engine import offline_environment

# Name: title, rows, columns, and the seconds to spend on repeating each command.
SECTIONS = {
    "targets": ("Targets", targets.ROWS, table.COMPARED, 10.0),
    "slim": ("Slim SDKs", slim.ROWS, table.COMPARED, 5.0),
    "survey": ("Other inputs", survey.ROWS, table.ALONE, 0.6),
    "scaling": ("Ten times the size", scaling.ROWS, table.COMPARED, 0.8),
}


@click.command()
@click.argument("names", nargs=-1)
@click.option("--list", "only_list", is_flag=True, help="Print the names of the rows and run nothing.")
@click.option("--runs", default=15, show_default=True, help="The most timed runs of one command.")
def main(names, only_list, runs):
    """Run the rows that NAMES select, such as `targets`, `generate` or `survey/gcp`; by default all.

    Exits with 1 if a row could not run. A missed target is only marked.
    """
    if unknown := [name for name in names if not any(_chosen(section, [name]) for section in SECTIONS)]:
        raise click.UsageError(f"no row is named {unknown[0]!r}; see --list")
    if only_list:
        click.echo("\n".join(name for section in SECTIONS for name in _chosen(section, names)))
        return
    os.environ.update(offline_environment(inputs.SCRATCH))
    click.echo(_machine())
    failures = sum(_run_section(section, _chosen(section, names), runs) for section in SECTIONS)
    raise SystemExit(bool(failures))


def _chosen(section, names):
    return [
        row
        for row in SECTIONS[section][1]
        if not names or any(name == section or f"{row}/".startswith(f"{name}/") for name in names)
    ]


def _run_section(section, chosen, runs):
    title, rows, columns, budget = SECTIONS[section]
    if chosen:
        click.echo(table.heading(title, columns))
    failures = 0
    for name in chosen:
        try:
            row = rows[name]()
            figures = measure([job for job in (row.job, row.baseline) if job], budget, runs)
        except (JobFailedError, SdkgenError, OSError, subprocess.CalledProcessError) as error:
            failures += 1
            click.echo(f"{name}: {error} {(getattr(error, 'stderr', None) or b'').decode()}", err=True)
            click.echo(table.failure(name, columns))
        else:
            click.echo(table.line(row, columns, *figures))
    return failures


def _machine():
    processors = Path("/proc/cpuinfo")
    model = processors.exists() and re.search(r"model name\s*: (.*)", processors.read_text())
    return (
        f"{model[1] if model else platform.machine()}, {available_cores()} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB, "
        f"{platform.system()}, Python {platform.python_version()}."
    )


if __name__ == "__main__":
    main()
