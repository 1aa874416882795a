"""Compares an existing SDK with a generated one, file by file."""

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Literal, NamedTuple

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.codegen.project.files import packaging_files
from sdkgen.codegen.sharing import map_files
from sdkgen.dialects import OLDEST
from sdkgen.distribution.metadata import Distribution, parse_requirement, read_distribution
from sdkgen.distribution.paths import canonical_name
from sdkgen.output.archives import declared_when_built
from sdkgen.output.disk import Disk
from sdkgen.output.ownership import README, Ownership, generator_of, implements_overlay
from sdkgen.output.pyproject import Merge, dotted
from sdkgen.reproduce.existing import ExistingSdk
from sdkgen.schema.model import Package
from sdkgen.sdk import utilities
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.support.errors import Problem
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.tree import MODULE_SUFFIXES
from sdkgen.tree.base import PYPROJECT, SETUP

DriftStatus = Literal["edited", "missing", "stale", "extra"]
FileVerdict = Literal["same", "line ends", "edited", "missing"]

UNKNOWN_UTILITIES = "not a known revision of upstream's"


class Drift(NamedTuple):
    path: str  # within the project
    status: DriftStatus
    remark: str = ""
    foreign: bool = False  # replacing it takes `--force`


class SdkComparison:
    """One way to generate the SDK, set against the files that exist. Workers get a copy."""

    def __init__(
        self,
        package: Package,
        options: Options,
        existing: ExistingSdk,
        accepts_earlier: bool,
        jobs: int | None,
    ) -> None:
        """With `accepts_earlier`, the `_utilities.py` of an earlier sdkgen is no drift."""
        self._accepts_earlier = accepts_earlier
        self.sdk = GeneratedSdk(package, options, verify=False, jobs=jobs)
        self.files = existing.project(self.sdk.package_dir)
        self.package = package
        self.options = options
        self._existing = existing
        self._prefix = self.sdk.package_dir + "/"
        records = (
            Disk(Path(existing.project_folder), self.sdk.package_dir)
            if existing.tree.kind == "folder"
            else {}
        )
        self._ownership = Ownership(self.files, records, package, self.sdk.package_dir, options)

    def verdicts(self, jobs: int | None, paths: Iterable[str] | None = None) -> dict[str, FileVerdict]:
        """Of `paths`, by default all generated files that this kind of SDK should hold."""
        paths = filter(self._is_expected, self.sdk) if paths is None else paths
        return map_files(SdkComparison._verdict, self, self.sdk, paths, jobs=jobs, label="Comparing")

    def drift(self, verdicts: dict[str, FileVerdict]) -> list[Drift]:
        found = [Drift(path, "missing") for path, verdict in verdicts.items() if verdict == "missing"]
        found += [self._edited(path) for path, verdict in verdicts.items() if verdict == "edited"]
        stale = self._ownership.stale(self.sdk)
        found += [Drift(path, "stale") for path in stale if self._may_hold(path) or "/" in path]
        found += self._stale_and_kept(self._ownership.unwanted([*self.sdk, *stale]))
        if PYPROJECT not in self.sdk and self._may_hold(PYPROJECT) and self._merge and self._merge.changed:
            found.append(Drift(PYPROJECT, "stale"))
        return sorted(found + self.compare_requirements()[0])

    def expected(self, path: str) -> bytes:
        """What `generate` would leave at `path`."""
        if path == PYPROJECT and self._merge:
            with suppress(ValueError):
                return self._merge.content()
        return self.sdk[path]

    def _stale_and_kept(self, others: Iterable[str]) -> list[Drift]:
        if self.files.kind == "folder":
            remark = "generate keeps it: delete it, or take its header off"
            return [Drift(path, "stale", remark) for path in self._ownership.seemingly_stale(others)]
        # A new build leaves out whatever has the header, so no more proof is needed.
        return [
            Drift(path, "stale")
            for path in others
            if "/" in path and self._ownership.has_our_header(self.files[path])
            if not implements_overlay(self.files[path], self.package)
        ]

    @cached_property
    def _as_in_sdist(self) -> dict[str, bytes]:
        """An sdist has its version in the packaging files, even where a project has 0.0.0."""
        if self.files.kind != "sdist":
            return {}
        declared = declared_when_built(self.sdk, self.package, self.options)
        files = packaging_files(declared, self.package, self.options, [])
        return {path: text.encode() for path, text in files.items()}

    @cached_property
    def _merge(self) -> Merge | None:
        with suppress(ValueError):
            return self._ownership.merged_pyproject(self.sdk) if PYPROJECT in self.files else None
        return None

    def hand_written(self, drift: list[Drift]) -> list[str]:
        """The modules in the package that the schema has nothing to do with."""
        others = set(self.files).difference(self.sdk, (entry.path for entry in drift))
        return sorted(
            path for path in others if path.startswith(self._prefix) and path.endswith(MODULE_SUFFIXES)
        )

    def _may_hold(self, path: str) -> bool:
        is_built = self.files.kind == "wheel" or self._existing.is_bare_package
        return path.startswith(self._prefix) or not is_built

    def _is_expected(self, path: str) -> bool:
        if not self._may_hold(path):
            return False
        is_readme = path in (README, self._prefix + README)
        if path == README and self.options.readme is not None:
            return True
        if is_readme or self._ownership.yields_to_user(path):
            # Builds drop these, and a provider's repository has its own.
            is_folder = self.files.kind not in ("wheel", "sdist") and not self._existing.is_bare_package
            return is_folder and not self._existing.is_upstreams
        return True

    def _verdict(self, path: str) -> FileVerdict:
        if path not in self.files:
            return "missing"
        present, generated = self.files[path], self.sdk[path]
        if present == generated or present == self._as_in_sdist.get(path):
            return "same"
        # Git converts every line end, also those that a description brought along.
        unix, wanted = (content.replace(b"\r\n", b"\n") for content in (present, generated))
        is_accepted = self._accepts_earlier and utilities.is_earlier_form(unix, generated)
        if unix == wanted or is_accepted or self._is_upstreams_utilities(path, unix, generated):
            return "same" if unix == present else "line ends"
        if path == PYPROJECT and self._merge:
            return "edited" if self._merge.changed or self._merge.doubtful else "same"
        if self._ownership.yields_to_user(path) and self._ownership.needs_force(path, present):
            return "same"
        return "edited"

    def _is_upstreams_utilities(self, path: str, present: bytes, generated: bytes) -> bool:
        """Ours is written anew, so upstream's counts if it is a known one with this package's constants."""
        if path != self._prefix + UTILITIES_FILE or self.options.dialect.mended:
            return False
        known = utilities.recognise(present)
        base = self.package.parameterization
        registered = (base.base_name, base.base_version, self.package.name, base.parameter) if base else ()
        return (
            known is not None
            and known.revision.reaches(OLDEST)
            and generator_of(present) == self.options.tool_name
            and (known.download_url, known.fixed_version) == utilities.constants(generated)
            and (b"def get_package(" in present) == bool(base)
            and all(f'"{value}"'.encode() in present for value in registered)
        )

    def _edited(self, path: str) -> Drift:
        present = self.files[path]
        remark = ""
        if path == self._prefix + UTILITIES_FILE and self._existing.is_upstreams:
            known = utilities.recognise(with_unix_lines(present))
            remark = "upstream's, but for other options" if known else UNKNOWN_UTILITIES
        elif path == self._prefix + UTILITIES_FILE and self._existing.earlier_own:
            remark = f"written by {self._existing.earlier_own}"
        elif path == PYPROJECT and self._merge and not self._merge.changed:
            remark = f"the schema gives no {', '.join(map(dotted, self._merge.doubtful))}"
        is_foreign = not self._merge if path == PYPROJECT else self._ownership.needs_force(path, present)
        return Drift(path, "edited", remark, is_foreign)

    def compare_requirements(self) -> tuple[list[Drift], list[Problem]]:
        """A wheel has no project file to compare, but its metadata says what that required.

        Release builds adjust version ranges, so only a requirement that one side lacks is drift.
        """
        if self.files.kind != "wheel" or not (built := read_distribution(self.files)).path:
            return [], []
        project = {path: self.sdk[path] for path in (PYPROJECT, SETUP) if path in self.sdk}
        has, wants = _requirements(built), _requirements(read_distribution(project))
        remarks = [f"lacks {wants[name]}" for name in wants if name not in has]
        remarks += [f"adds {has[name]}" for name in has if name not in wants]
        warnings = [
            Problem(f"the wheel requires {has[name]}, and the schema {line}", built.path, warning=True)
            for name, line in wants.items()
            if has.get(name, line) != line
        ]
        return [Drift(built.path, "edited", "; ".join(remarks))] if remarks else [], warnings


def _requirements(distribution: Distribution) -> dict[str, str]:
    """By name, in one spelling. The Python version is among them."""
    lines = {}
    for line in (*distribution.requirements, f"python {distribution.python_requires}"):
        if not (requirement := parse_requirement(line)):
            lines[line] = line
        else:
            requirement.name = canonical_name(requirement.name)
            # One from a URL, or with extras, installs something else than a version of that name.
            is_plain = not requirement.url and not requirement.extras
            lines[requirement.name if is_plain else str(requirement)] = str(requirement)
    return lines
