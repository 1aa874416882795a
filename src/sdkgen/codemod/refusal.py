"""Why a module is left as it is."""


class CannotRewrite(Exception):
    """The module is not valid Python (`broken`), or the rewrite would change what it does."""

    def __init__(self, reason: str, line: int | None = None, broken: bool = False) -> None:
        super().__init__(reason, line, broken)
        self.reason = reason
        self.line = line
        self.broken = broken

    def __str__(self) -> str:
        return self.reason
