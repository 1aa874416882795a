"""What `--for` and `--keep` ask for, and why more is kept than a program names."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sdkgen.lazy.needs import Found, Needs
from sdkgen.program.project import Project, read_project
from sdkgen.program.reach import reach
from sdkgen.program.source import source_file
from sdkgen.sdk.model import SdkModule, Symbol
from sdkgen.sdk.modules import split_blocks
from sdkgen.sdk.registration import registered_classes
from sdkgen.sdk.type_files import has_handwritten_code, words_in
from sdkgen.slimming.original import Original
from sdkgen.support.errors import Problem, SdkgenError, did_you_mean
from sdkgen.support.listing import first_few
from sdkgen.upgrading.layout import homes


class Reason(NamedTuple):
    """Why something is kept that the program does not name."""

    kept: str  # such as "all of pulumi_aws.ec2"
    why: str
    file: str = ""
    line: int = 0


class Selection:
    def __init__(self, original: Original, programs: Sequence[str], names: Sequence[str]) -> None:
        self._original, self._sdk = original, original.sdk
        self._classes = registered_classes(self._sdk)
        self.needs = Needs(self._sdk)
        self.reasons: list[Reason] = []
        self.warnings: list[Problem] = []
        self._keep_named(names)
        if programs:
            self._keep_for_program(programs)
        self.needs.finish()
        self.reasons += [
            Reason(self._all_of(package), "a hand-written module of the SDK imports it", path)
            for package, path in self.needs.kept_for_handwritten.items()
        ]

    def _keep_named(self, names: Sequence[str]) -> None:
        found = {name: self._find(name) for name in names}
        if unknown := [name for name, target in found.items() if not isinstance(target, Symbol | SdkModule)]:
            raise SdkgenError(*map(self._unknown, unknown))
        self.needs.add(found.values())
        for target in found.values():
            if isinstance(target, SdkModule):
                self.needs.add_all_of(target)

    def _find(self, name: str) -> Found:
        if name == self._sdk.package:
            return self._sdk.module("")
        within = self._classes.get(name) or name.removeprefix(f"{self._sdk.package}.")
        return self._sdk.resolve(within) if within else None

    def _unknown(self, name: str) -> Problem:
        parent, _, last = name.removeprefix(f"{self._sdk.package}.").rpartition(".")
        owner = self._sdk.resolve(parent)
        hint = did_you_mean(last, list(owner.names)) if isinstance(owner, SdkModule) else ""
        hint = (
            hint or "--keep takes a module, a class or a function, such as s3 or s3.Bucket, or a type token"
        )
        return Problem(f"{self._sdk.package} has no {name!r} to keep", hint=hint)

    def _keep_for_program(self, paths: Sequence[str]) -> None:
        project = read_project(paths)
        if not project.files and not project.unparsed:
            raise SdkgenError(Problem("holds no Python file", ", ".join(paths), "--for takes a program"))
        self._keep_reached(project)
        places = homes([Path(path) for path in paths], project.files)
        environments = {each.folder: each for home in places for each in home.environments}.values()
        for environment in environments:
            for name, files in environment.dependents(
                self._original.declared.name, self._sdk.package
            ).items():
                before = len(self.needs.units)
                self._keep_for_library(files)
                if len(self.needs.units) > before:
                    self.reasons.append(
                        Reason(f"what {name} uses", "it is installed", str(environment.folder))
                    )
        others = (name for name in project.imported_packages if name.startswith(("pulumi_", "pulumiverse_")))
        pinned = [pin.name.replace("-", "_") for each in environments for pin in each.pins]
        unseen = [
            name
            for name in sorted(others)
            if name not in (self._sdk.package, *pinned) and not any(each.holds(name) for each in environments)
        ]
        if unseen:
            message = f"nothing is kept for {first_few(unseen)}, which no environment of the project has"
            hint = f"if one of them builds on {self._sdk.package}, install it and run this again"
            self.warnings.append(Problem(message, hint=hint, warning=True))

    def _keep_reached(self, project: Project) -> None:
        plugin = self._original.detected.plugin
        provider = next(iter(self._classes), "").partition(":")[0] or (plugin.parameters or plugin).name
        found = reach(project, self._sdk, provider)
        self.needs.add([*found.symbols, *found.modules])
        self.needs.add(
            self._sdk.resolve(self._classes[token]) for token in found.tokens & self._classes.keys()
        )
        for lost in found.lost:
            self.needs.add_all_of(lost.target)
            self.reasons.append(Reason(self._all_of(lost.target.name), lost.reason, lost.file, lost.line))

    def _keep_for_library(self, files: Iterable[Path]) -> None:
        """Generated modules name this SDK only in annotations, which the runtime resolves."""
        handwritten = []
        for path in files:
            source = path.read_bytes()
            if self._sdk.package.encode() not in source:
                continue
            self.needs.add(self._named_in(source))
            if has_handwritten_code(split_blocks(source)):
                handwritten.append(source_file(Path(os.path.relpath(path)).as_posix(), source))
        self._keep_reached(Project(handwritten))

    def _named_in(self, source: bytes) -> Iterator[Found]:
        for dotted in words_in(source).dotted:
            names = (self._sdk.relative(dotted) or "").split(".")
            yield from (self._sdk.resolve(".".join(names[:end])) for end in range(1, len(names) + 1))

    def _all_of(self, module: str) -> str:
        return f"all of {self._sdk.package}.{module}".rstrip(".")
