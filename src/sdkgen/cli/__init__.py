"""The command line. Each command is a module of this package, loaded only when it runs."""

import gc
import os
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any

import click

from sdkgen.cli.terminal import progress_bar, show_problems
from sdkgen.report.safe_text import printable
from sdkgen.support.collector import collector_paused
from sdkgen.support.errors import Problem, SdkgenError, did_you_mean
from sdkgen.support.parallel import claim_process

COMMANDS = ("generate", "check", "validate", "diff", "upgrade", "slim", "rewrite", "extract", "audit")
COULD_NOT_RUN = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return getattr(import_module(f"sdkgen.cli.{cmd_name}"), cmd_name) if cmd_name in COMMANDS else None

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if (
            args[0] not in COMMANDS
            and not ctx.resilient_parsing
            and (hint := did_you_mean(args[0], COMMANDS))
        ):
            ctx.fail(f"No such command {args[0]!r}; {hint}")
        return super().resolve_command(ctx, args)

    @collector_paused()
    def invoke(self, ctx: click.Context) -> Any:
        claim_process()
        try:
            if sys.stdout is None:
                raise SdkgenError(Problem("standard output is closed"))
            with progress_bar():
                return super().invoke(ctx)
        except SdkgenError as error:
            show_problems(error.problems)
        except BrokenPipeError:
            # The reader left, as `head` does. Python flushes stdout again at exit.
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        except OSError as error:
            show_problems([Problem(error.strerror or str(error), str(error.filename or ""))])
        except KeyboardInterrupt:
            show_problems([Problem("interrupted")])
        except (click.ClickException, click.exceptions.Exit, SystemExit):
            raise
        except BaseException as error:  # a panic in a compiled library is no Exception
            _show_crash(error)
        finally:
            gc.freeze()  # spares the collection at exit
        raise click.exceptions.Exit(COULD_NOT_RUN)


def _show_crash(error: BaseException) -> None:
    """Left to Python, the status would be 1, which a script takes for findings."""
    with suppress(MemoryError, OSError):
        import traceback

        traceback.clear_frames(error.__traceback__)  # frees what may have used up the memory
        click.echo(printable("".join(traceback.format_exception(error))), err=True, nl=False)
        cause = "ran out of memory" if isinstance(error, MemoryError) else "crashed; this is a bug in sdkgen"
        show_problems([Problem(f"sdkgen {cause}")])


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="sdkgen")
def main() -> None:
    """Generate, check, diff and audit Pulumi Python provider SDKs.

    Exit status: 0 when there is nothing to report, 1 for findings, 2 when sdkgen could not run.
    """
