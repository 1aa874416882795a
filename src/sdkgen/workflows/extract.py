"""`sdkgen.extract`: the schema that an SDK was generated from, as far as Python records it."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from sdkgen.dialects import OWN_TOOL
from sdkgen.lazy.layout import not_as_laid_out
from sdkgen.reproduce.regeneration import Regeneration, age_warnings
from sdkgen.sdk.plain_view import PlainView
from sdkgen.sources import Source
from sdkgen.sources.sdks import open_sdk
from sdkgen.support.collector import collector_paused
from sdkgen.support.errors import Problem
from sdkgen.tree import MODULE_SUFFIXES, Tree


class Extracted(NamedTuple):
    schema: dict[str, Any]  # a JSON document; parts of it are shared, so copy it before changing it
    version: str  # empty if the SDK records none
    dialect: str | None  # None for sdkgen's default
    tool_name: str
    refs: list[str]  # a source for each package that the schema refers to
    overlays: list[str]  # hand-written modules that the package exports, and its data; by path within it
    inexact: list[str]  # modules of the SDK that the schema and the overlays do not give back
    warnings: list[Problem]
    lazy: bool = False  # the layout

    @property
    def options(self) -> list[str]:
        """The arguments of `sdkgen generate` that go with the schema, but for `--overlay`."""
        options = ["--version", self.version] if self.version else []
        options += ["--dialect", self.dialect] if self.dialect else []
        options += ["--tool-name", self.tool_name] if self.dialect or self.tool_name != OWN_TOOL else []
        options += ["--lazy"] if self.lazy else []
        return options + [word for ref in self.refs for word in ("--ref", ref)]


@collector_paused()
def extract(sdk: Source | Tree, *, refs: Iterable[Source] = (), jobs: int | None = None) -> Extracted:
    """Recovers a schema from a wheel, sdist, folder or `name==version`, and generates from it to check it.

    `refs` hold the packages that the SDK refers to. Without one, the tokens of that package are guessed.
    """
    refs = list(refs)
    tree, detected = open_sdk(sdk)
    regeneration = Regeneration(tree, detected, None, refs, jobs)
    best = regeneration.best()
    assert best.recovered
    folder = detected.folder
    modules = {path for path in tree if path.startswith(folder) and path.endswith(MODULE_SUFFIXES)}
    unexplained = modules - best.sources.keys() - {folder + path for path in regeneration.overlays}
    if isinstance(tree, PlainView):
        unexplained |= not_as_laid_out(tree, jobs)
    guessed = best.recovered.externals.guessed_requirements
    return Extracted(
        schema=best.recovered.document,
        version=best.package.version,
        dialect=best.dialect,
        tool_name=detected.tool_name,
        refs=[*map(str, refs), *guessed] if best.package.externals else [],
        overlays=sorted(regeneration.overlays),
        inexact=sorted({*best.wrong_modules, *unexplained}),
        warnings=best.warnings + age_warnings(tree, detected, best),
        lazy=isinstance(tree, PlainView),
    )
