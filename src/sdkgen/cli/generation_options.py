"""The options that `generate` and `check` share."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

from sdkgen.cli.options import fetch_refs_option, jobs_option, ref_option

Command = TypeVar("Command", bound=Callable[..., Any])


def _settings_file(context: click.Context, _: click.Parameter, given: str | None) -> str | None:
    if given is not None or context.resilient_parsing:
        return given or None
    from sdkgen.workflows.settings import find_settings

    found = find_settings()
    return str(found) if found else None


path_type = click.Path(readable=False, allow_dash=True)
schema_argument = click.argument("schema", required=False, type=path_type)
version_option = click.option("--version", metavar="V", help="The package's version, as semver or PEP 440.")
config_option = click.option(
    "--config",
    type=path_type,
    metavar="FILE",
    callback=_settings_file,
    help="Where to read what is not given. Default: the nearest sdkgen.toml; '' for none.",
)
format_option = click.option(
    "--format",
    "form",
    type=click.Choice(("text", "json", "github")),
    default="text",
    help="`github` annotates the files of a pull request. Default: text.",
)
_OPTIONS = (
    version_option,
    click.option(
        "--dialect",
        metavar="RELEASE",
        help="Emit exactly what that upstream release emits, such as 3.185 or 'latest', faults included.",
    ),
    click.option(
        "--local/--no-local", default=None, help="Fix the version in the SDK, as `pulumi package add` does."
    ),
    click.option("--tool-name", metavar="NAME", help="The generator named in each file's header."),
    ref_option,
    fetch_refs_option,
    click.option(
        "--overlay", type=path_type, metavar="DIR", help="Hand-written files to put in the package."
    ),
    click.option("--readme", type=path_type, metavar="FILE", help="The distribution's README."),
    click.option(
        "--lazy/--no-lazy", default=None, help="Lay the SDK out so that it loads only what is used."
    ),
    config_option,
    jobs_option,
)


def generation_options(command: Command) -> Command:
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
