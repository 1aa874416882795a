"""Generates an SDK again from its own declarations, and finds the files that come out differently."""

import os
from collections.abc import Iterable, Iterator
from hashlib import sha256
from typing import NamedTuple

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.codegen.sharing import map_files
from sdkgen.dialects import OLDEST, dialect_for
from sdkgen.distribution.versions import is_same_version, names_another_release
from sdkgen.recover.document import Recovered, recover
from sdkgen.recover.evidence import refined
from sdkgen.recover.inventory import take_inventory
from sdkgen.recover.repair import remove_values
from sdkgen.reproduce.existing import ExistingSdk, Generator, data_files
from sdkgen.reproduce.search import closest, probed
from sdkgen.schema.bind import bind
from sdkgen.schema.model import Package
from sdkgen.schema.refusals import accepting_first, refused_by
from sdkgen.sdk.detect import Detected, predates_dialects
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.sdk.utilities import is_earlier_form
from sdkgen.sources import Source
from sdkgen.sources.packages import as_local, load_package
from sdkgen.sources.refs import RefSources
from sdkgen.support import progress
from sdkgen.support.errors import InvalidSchemaError, Problem, SdkgenError
from sdkgen.support.line_ends import has_windows_lines
from sdkgen.tree import MODULE_SUFFIXES, Tree

_REPAIRS = 6
_RECOVERING = "Recovering the schema"
_ORIGIN = "the extracted schema"


class CannotRegenerateError(SdkgenError):
    """The SDK's declarations make no package that could be generated."""


class Regenerated(NamedTuple):
    dialect: str | None
    package: Package
    recovered: Recovered | None  # None if the schema was given
    generated: GeneratedSdk
    sources: dict[str, str]  # by path in the SDK, the path in `generated`; overlays are left out
    differing: list[str]  # paths in the SDK, of files that are absent too
    digests: dict[str, bytes]  # SHA-256, of the SDK's files that were compared
    warnings: list[Problem]

    @property
    def wrong_modules(self) -> list[str]:
        """What another dialect might mend. Only sdkgen's own `_utilities.py` can be generated."""
        return [p for p in self.differing if p.endswith(MODULE_SUFFIXES) and not p.endswith(UTILITIES_FILE)]


def age_warnings(tree: Tree, detected: Detected, best: Regenerated) -> list[Problem]:
    """Says why modules differ, if the SDK is older than every dialect."""
    if not best.wrong_modules or not predates_dialects(tree, detected):
        return []
    message = f"the SDK claims a generator from before 3.{OLDEST}, whose output sdkgen cannot reproduce"
    hint = "its modules may differ for that reason or another; read the lines, or use a newer release"
    return [Problem(message, tree.origin, hint, warning=True)]


def comparable(actual: bytes, expected: bytes) -> tuple[bytes, bytes]:
    if actual != expected and has_windows_lines(actual):
        return actual.replace(b"\r\n", b"\n"), expected.replace(b"\r\n", b"\n")
    return actual, expected


class Regeneration:
    def __init__(
        self,
        tree: Tree,
        detected: Detected,
        schema: Source | None,
        refs: Iterable[Source],
        jobs: int | None,
        *,
        verbatim: bool = False,
    ) -> None:
        self._tree, self._jobs, self._verbatim = tree, jobs, verbatim
        paths = [os.fspath(ref) for ref in refs]
        self._resolve = RefSources(paths)
        claimed, released = detected.generated_version, detected.distribution.version
        # A version that the engine is asked for, and that is not the release's, must not vouch for itself.
        if claimed == detected.version and names_another_release(claimed, released):
            claimed = released
        version = detected._replace(generated_version=claimed).semantic_version or None
        # `generate --version` replaces the schema's, and sdkgen's own `_utilities.py` records that.
        override = version if detected.own and is_same_version(detected.generated_version, released) else None
        self._given = load_package(os.fspath(schema), paths, override, version) if schema else None
        if self._given and ExistingSdk(tree).is_local(self._given[0]):
            self._given = as_local(self._given[0]), self._given[1]
        self.inventory = take_inventory(tree, detected, jobs)
        self.detected = refined(self.inventory)
        self.overlays = self.inventory.overlays + data_files(tree, detected)

    def best(self) -> Regenerated:
        """Markers cannot tell all releases apart, nor say which of two classes was edited. Trying can."""
        first, *others = self.detected.dialects
        best = closest(others, self._attempt, _distance, self._might_mend, self._attempt(first))
        if best.wrong_modules and best.recovered and best.recovered.met_disagreement:
            best = min(best, self._attempt(best.dialect, trust_outputs=True), key=_distance)
        if refused_by(dialect_for(best.dialect), best.package.refusals):
            # Releases with this output can still differ in the schemas that they accept.
            accepting = accepting_first(self.detected.dialects, best.package.refusals)
            best = min(self._attempt(accepting[0]), best, key=_distance)
        return best

    def _might_mend(self, dialect: str | None, attempt: Regenerated) -> bool:
        """Tries a few files, and spares recovering the schema again."""
        if not self.detected.own and not attempt.wrong_modules:
            return False
        new, tried = dialect_for(dialect), dialect_for(attempt.dialect)
        if new.mended or tried.mended or new.spaced_lead_text != tried.spaced_lead_text:
            return True  # the same text may then stand for another schema
        try:
            generated = self._generate(attempt.package, dialect)
        except SdkgenError:
            return False
        sources = dict(self._pairs(generated))
        return any(
            path not in sources or _compare(self._tree, path, generated[sources[path]])[0]
            for path in probed(attempt.differing)
        )

    def _attempt(self, dialect: str | None, *, trust_outputs: bool = False) -> Regenerated:
        recovered = None
        if self._given:
            package, warnings = self._given
            generated = self._generate(package, dialect)
        else:
            traits = dialect_for(dialect, self.detected.tool_name)
            progress.report(_RECOVERING, 0, 3)
            recovered = recover(
                self._tree,
                self.inventory,
                traits,
                self._resolve,
                trust_outputs=trust_outputs,
                verbatim=self._verbatim,
            )
            progress.report(_RECOVERING, 1, 3)
            package, warnings = _bind_what_is_valid(recovered), recovered.externals.warnings
            progress.report(_RECOVERING, 2, 3)
            try:
                generated = self._generate(package, dialect)
            except SdkgenError as error:
                raise CannotRegenerateError(*error.problems) from None
            progress.report(_RECOVERING, 3, 3)
        sources = dict(self._pairs(generated))
        paths = {source: path for path, source in sources.items()}
        shared = self._tree, generated, paths
        results = map_files(_compare_source, shared, generated, paths, jobs=self._jobs, label="Regenerating")
        outcomes = [(paths[source], result) for source, result in results.items()]
        differing = sorted(path for path, (same, _) in outcomes if not same)
        digests = {path: digest for path, (_, digest) in outcomes if digest}
        return Regenerated(
            dialect, package, recovered, generated, sources, differing, digests, list(warnings)
        )

    def _generate(self, package: Package, dialect: str | None) -> GeneratedSdk:
        # An overlay's name is exported. Its content is withheld, so it cannot come back as generated.
        overlays = dict.fromkeys(self.overlays, b"")
        options = Generator(dialect, self.detected.tool_name).options(Options(overlays=overlays))
        return GeneratedSdk(package, options, verify=False)

    def _pairs(self, generated: GeneratedSdk) -> Iterator[tuple[str, str]]:
        """Each generated file's path in the SDK, and its own. Only a module is missed if it is absent."""
        folder, own_folder = self.detected.folder, generated.package_dir + "/"
        project = self.detected.project_folder
        for source in generated:
            if source.startswith(own_folder):
                inside = source.removeprefix(own_folder)
                if inside not in self.overlays and (
                    folder + inside in self._tree or inside.endswith(MODULE_SUFFIXES)
                ):
                    yield folder + inside, source
            elif folder and self._tree.kind != "wheel" and project + source in self._tree:
                yield project + source, source


def _distance(attempt: Regenerated) -> int:
    return len(attempt.differing)


def _compare_source(shared: tuple[Tree, Tree, dict[str, str]], source: str) -> tuple[bool, bytes]:
    tree, generated, paths = shared
    return _compare(tree, paths[source], generated[source])


def _compare(tree: Tree, path: str, generated: bytes) -> tuple[bool, bytes]:
    """Whether the SDK's file is the generated one, and its digest."""
    if path not in tree:
        return False, b""
    content = tree[path]
    actual, expected = comparable(content, generated)
    is_earlier = path.endswith(UTILITIES_FILE) and is_earlier_form(actual, expected)
    return actual == expected or is_earlier, sha256(content).digest()


def _bind_what_is_valid(recovered: Recovered) -> Package:
    """An edited SDK can hold values that no schema may. Without them, the files that had them stand out."""
    for _ in range(_REPAIRS):
        try:
            return bind(recovered.document, _ORIGIN, recovered.externals.resolver)[0]
        except InvalidSchemaError as error:
            errors = [problem for problem in error.problems if not problem.warning]
            if not all(problem.where.startswith(_ORIGIN) for problem in errors):
                raise
            remove_values(recovered.document, [problem.where.partition("#")[2] for problem in errors])
    raise CannotRegenerateError(*errors)
