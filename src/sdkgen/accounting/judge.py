"""Gives each file of an SDK a status, by comparing it with what the generator writes."""

import re
from collections.abc import Iterable, Iterator

from sdkgen.accounting.doubts import Doubts
from sdkgen.accounting.notices import notices
from sdkgen.accounting.packaging import absences, objections
from sdkgen.accounting.result import Audit, AuditedFile
from sdkgen.distribution.contents import hazard, is_metadata
from sdkgen.distribution.metadata import read_plugin
from sdkgen.distribution.paths import PLUGIN_FILE
from sdkgen.linediff import FileDiff, compare_file
from sdkgen.recover.inventory import Inventory
from sdkgen.reproduce.regeneration import (
    CannotRegenerateError,
    Regenerated,
    Regeneration,
    age_warnings,
    comparable,
)
from sdkgen.sdk import utilities
from sdkgen.sdk.detect import Detected
from sdkgen.sdk.plain_view import PlainView
from sdkgen.sdk.shape import INIT_FILE, UTILITIES_FILE, VITAL_NAMES
from sdkgen.sources import Source
from sdkgen.sources.sdks import open_sdk
from sdkgen.support.errors import Problem
from sdkgen.support.line_ends import has_windows_lines, with_unix_lines
from sdkgen.tree import Tree
from sdkgen.tree.base import PROJECT_FILES
from sdkgen.tree.limits import is_binary

_PACKAGE_DATA = (PLUGIN_FILE, "py.typed")
_VERSION_LINE = re.compile(rb'^(  version|VERSION) = "[\w.+-]*"$', re.MULTILINE)  # builds fill it in


def account_for(sdk: Source | Tree, schema: Source | None, refs: Iterable[Source], jobs: int | None) -> Audit:
    tree, detected = open_sdk(sdk)
    best: Regenerated | None = None
    regeneration = Regeneration(tree, detected, schema, refs, jobs, verbatim=True)
    try:
        best = regeneration.best()
        warnings = best.warnings + age_warnings(tree, detected, best)
    except CannotRegenerateError as error:
        cause = error.problems[0].message
        warnings = [Problem(f"nothing could be regenerated: {cause}", tree.origin, warning=True)]
    files = _Judge(tree, detected, best).files(regeneration.inventory, jobs)
    if has_windows_lines(tree.get(detected.folder + INIT_FILE, b"")):
        warnings.append(
            Problem("lines end in CRLF, and were compared as if in LF", tree.origin, warning=True)
        )
    return Audit(
        name=detected.distribution.name or detected.package,
        version=detected.version,
        dialect=best.dialect if best else detected.dialects[0],
        tool_name=detected.tool_name,
        files=files,
        notices=notices(tree, regeneration.inventory),
        warnings=warnings,
    )


class _Judge:
    def __init__(self, tree: Tree, detected: Detected, regenerated: Regenerated | None) -> None:
        self._tree, self._detected, self._regenerated = tree, detected, regenerated
        self._sources = regenerated.sources if regenerated else {}
        self._differing = set(regenerated.differing if regenerated else ())

    def files(self, inventory: Inventory, jobs: int | None) -> list[AuditedFile]:
        tree = self._tree
        files = {path: self._by_content(path) for path in {*tree, *self._differing}}
        files |= self._unverified(files.values(), inventory)
        digests = self._regenerated.digests if self._regenerated else {}
        if isinstance(tree, PlainView):
            from sdkgen.accounting.lazy_files import as_laid_out

            files = as_laid_out(tree, files, self._generated_modules(files), jobs)
            tree, digests = tree.lazy, {}

        def object_to(path: str, reason: str) -> None:
            file = files.get(path) or AuditedFile(path, "handwritten")
            status = file.status if file.status == "handwritten" else "modified"
            files[path] = file._replace(status=status, reasons=(*file.reasons, reason))

        for path, reason in objections(tree, self._detected, digests):
            object_to(path, reason)
        if self._regenerated and not self._regenerated.recovered:
            from sdkgen.accounting.against_schema import departures

            for path, reason in departures(self._tree, self._detected, self._regenerated):
                object_to(path, reason)
        for path, source in self._missing_beside_modules():
            files[path] = AuditedFile(path, "modified", ("is missing",), compare_file(path, source, None))
        for path, reason in absences(tree):
            files.setdefault(path, AuditedFile(path, "modified", (reason,)))
        for name in sorted(VITAL_NAMES):
            for path in inventory.effects.get(("hidden-name", name), ()):
                if path in self._sources:
                    object_to(path, f"gives `{name}` another meaning")
        return [self._with_text(files[path]) for path in sorted(files)]

    def _unverified(self, files: Iterable[AuditedFile], inventory: Inventory) -> dict[str, AuditedFile]:
        if not self._regenerated:
            return {}
        doubts, modules = Doubts(inventory, self._regenerated), set(self._regenerated.wrong_modules)
        return {
            file.path: file._replace(status="unverified", reasons=(doubt,))
            for file in files
            if file.path in modules and file.path in self._tree and file.diff
            if (doubt := doubts.about(file.path, file.diff, self._tree[file.path]))
        }

    def _with_text(self, file: AuditedFile) -> AuditedFile:
        if file.explained or (file.diff and file.diff.unified) or file.path not in self._tree:
            return file
        content = self._tree[file.path]
        return file if is_binary(content) else file._replace(text=content)

    def _generated_modules(self, files: dict[str, AuditedFile]) -> dict[str, bytes]:
        """The generator's text of the modified ones. `_utilities.py` may be upstream's, so is left out."""
        return {
            path: self._regenerated.generated[source]
            for path, source in self._sources.items()
            if self._regenerated and files[path].status == "modified"
            if path.startswith(self._detected.folder) and path.endswith(".py")
            if path != self._detected.folder + UTILITIES_FILE
        }

    def _missing_beside_modules(self) -> Iterator[tuple[str, bytes]]:
        """With their generated content. Builds drop the README, and installing drops the project files."""
        if not self._regenerated:
            return
        generated, detected = self._regenerated.generated, self._detected
        sources = {detected.folder + name: f"{generated.package_dir}/{name}" for name in _PACKAGE_DATA}
        if self._tree.kind == "sdist" and not self._regenerated.recovered:
            sources |= {detected.project_folder + name: name for name in PROJECT_FILES if name in generated}
        yield from ((path, generated[source]) for path, source in sources.items() if path not in self._tree)

    def _by_content(self, path: str) -> AuditedFile:
        if path in self._sources and path not in self._differing:
            is_earlier = self._detected.earlier_own and path == self._detected.folder + UTILITIES_FILE
            return AuditedFile(path, "known" if is_earlier else "generated")
        if path not in self._tree:
            return AuditedFile(path, "modified", ("is missing",), self._diff(path))
        if path == self._detected.folder + UTILITIES_FILE:
            return self._utilities(path)
        if self._is_metadata(path):
            return AuditedFile(path, "metadata")
        if path in self._sources:
            return AuditedFile(path, "modified", (), self._diff(path))
        reasons = [f"is {description}" for description in filter(None, [hazard(path, self._tree)])]
        return AuditedFile(path, "handwritten", tuple(reasons), compare_file(path, None, self._tree[path]))

    def _is_metadata(self, path: str) -> bool:
        if path == self._detected.folder + PLUGIN_FILE:
            # Builds rewrite this file. What it says is among the notices, but must be about this package.
            plugin = read_plugin(self._tree[path])
            name = self._regenerated.package.name if self._regenerated else None
            return bool(plugin and name in (None, (plugin.parameters or plugin).name))
        if path in self._sources and path.removeprefix(self._detected.project_folder) in PROJECT_FILES:
            assert self._regenerated
            pair = comparable(self._tree[path], self._regenerated.generated[self._sources[path]])
            return len({_VERSION_LINE.sub(rb"\1", content, count=1) for content in pair}) == 1
        return is_metadata(path, self._tree, self._detected.folder, self._detected.project_folder)

    def _diff(self, path: str) -> FileDiff:
        assert self._regenerated
        expected = self._regenerated.generated[self._sources[path]]
        if path not in self._tree:
            return compare_file(path, expected, None)
        actual, expected = comparable(self._tree[path], expected)
        return compare_file(path, expected, actual)

    def _utilities(self, path: str) -> AuditedFile:
        content = with_unix_lines(self._tree[path])
        if utilities.recognise(content):
            return AuditedFile(path, "known")
        if (release := self._detected.earlier_own) and utilities.HEADER.match(content):
            reason = f"has the body that {release} wrote, and other lines around it than this package's"
            return AuditedFile(
                path, "modified", (reason,), compare_file(path, utilities.without_tail(content), content)
            )
        if self._detected.own and path in self._sources:
            return AuditedFile(path, "modified", (), self._diff(path))
        # Upstream's text is known only by its digest, so all that the digest does not cover is shown.
        if utilities.revision_of(content) and utilities.HEADER.match(content):
            reason = "has upstream's body, and after it more than constants"
            return AuditedFile(
                path, "modified", (reason,), compare_file(path, utilities.without_tail(content), content)
            )
        reason = "is no revision of upstream's that sdkgen knows"
        return AuditedFile(path, "modified", (reason,), compare_file(path, None, content))
