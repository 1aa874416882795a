"""Small pieces of English that reports share."""

from sdkgen.report.safe_text import printable


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def one_line(text: str) -> str:
    return printable(text).replace("\n", "\\n")
