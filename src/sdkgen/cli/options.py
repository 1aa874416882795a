"""Options that several commands share."""

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from sdkgen.api.results import Effect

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

fetch_refs_option = click.option(
    "--fetch-refs/--no-fetch-refs",
    default=None,
    help="Download the SDK of each package that the schema refers to and --ref does not give.",
)


def failure_condition(text: str | None) -> "str | frozenset[Effect] | None":
    """The value of `--fail-on`: `any`, `breaking`, or some effects."""
    if text in (None, "any", "breaking"):
        return text
    from sdkgen.api.results import Effect

    try:
        return frozenset(Effect(name.strip()) for name in str(text).split(","))
    except ValueError:
        effects = ", ".join(Effect)
        raise click.BadParameter(
            f"{text!r} is not 'any', 'breaking', or a list of these effects: {effects}"
        ) from None
