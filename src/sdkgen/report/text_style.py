"""Lines for a terminal."""

import click

from sdkgen.report.wording import one_line


class Style:
    """Makes one line of text safe, and colours it if asked."""

    def __init__(self, colour: bool) -> None:
        self.colour = colour

    def __call__(
        self, text: str, fg: str | None = None, bold: bool | None = None, dim: bool | None = None
    ) -> str:
        text = text if text.isprintable() else one_line(text)
        return click.style(text, fg=fg, bold=bold, dim=dim) if self.colour and (fg or bold or dim) else text
