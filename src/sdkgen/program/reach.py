"""What of one SDK a program can get at.

found = reach(read_project(["."]), open_sdk(tree), "aws")
found.symbols    # the classes, functions and settings that it names
found.lost       # where it may get at more: keep all of `target`
"""

from typing import NamedTuple

from sdkgen.program.project import Project
from sdkgen.program.strings import type_tokens
from sdkgen.program.tracing import trace
from sdkgen.program.values import ExternalName, Site
from sdkgen.sdk.model import Sdk, SdkModule, Symbol


class Lost(NamedTuple):
    """A place from which the program may get at anything in a module, and in the modules below it."""

    file: str
    line: int
    target: SdkModule
    reason: str


class Reach(NamedTuple):
    """The types and resources that the `symbols` themselves refer to are not listed."""

    symbols: frozenset[Symbol]
    modules: frozenset[SdkModule]  # all that it imports or passes through, and those of the symbols
    tokens: frozenset[str]  # type tokens in its strings; the runtime may make such a resource from its URN
    lost: tuple[Lost, ...]


def reach(project: Project, sdk: Sdk, provider: str) -> Reach:
    """`provider` is the name that starts the SDK's type tokens."""
    uses = trace(project, {sdk.package})
    symbols, modules = set[Symbol](), set[SdkModule]()
    for reference in {*(mention.reference for mention in (*uses.mentions, *uses.stars)), *uses.probed}:
        parts = reference.dotted.split(".")[1:]
        for length in range(len(parts) + 1):
            name = ".".join(parts[:length])
            modules.update(filter(None, [sdk.module(name)]))
            if isinstance(target := sdk.resolve(name), Symbol):
                symbols.add(target)
                modules.add(target.module)
            elif isinstance(target, SdkModule):
                modules.add(target)

    lost: dict[Lost, None] = {}

    def lose(dotted: str, site: Site, reason: str) -> None:
        if isinstance(target := sdk.resolve(dotted.partition(".")[2]), SdkModule):
            lost[Lost(site.file.file, site.node.lineno, target, reason)] = None

    for star in uses.stars:
        lose(star.reference.dotted, star.site, f"`import *` takes all of `{star.reference.dotted}`")
    for value, site, how in uses.escapes:
        if isinstance(value, ExternalName):
            lose(value.dotted, site, f"the module `{value.dotted}` {how}")
    for gap in uses.gaps:
        if gap.skips_code:
            lose(sdk.package, gap.site, gap.reason)
    if root := sdk.module(""):
        lost |= {Lost(each.file, each.line or 1, root, each.reason): None for each in project.unparsed}
    tokens = frozenset(token.text for token in type_tokens(project, provider))
    return Reach(frozenset(symbols), frozenset(modules), tokens, tuple(lost))
