"""The SDK that a slim one is made from, and what of its packaging comes along."""

import os
import re
from functools import cached_property
from hashlib import file_digest

from packaging.version import InvalidVersion, Version

from sdkgen.distribution.contents import is_legal_notice
from sdkgen.distribution.metadata import Distribution
from sdkgen.distribution.paths import METADATA, canonical_name, dist_info_paths, is_dist_info
from sdkgen.lazy.layout import not_as_laid_out
from sdkgen.output import stand_in
from sdkgen.sdk.model import Sdk
from sdkgen.sdk.plain_view import PlainView
from sdkgen.sdk.slim_record import MadeFrom
from sdkgen.sources import Source
from sdkgen.sources.sdks import open_sdk
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.listing import first_few
from sdkgen.tree import Tree
from sdkgen.tree.base import DIST_INFO, PYPROJECT
from sdkgen.tree.view import TreeView

_REWRITTEN = ("RECORD", "RECORD.jws", "RECORD.p7s", "WHEEL")  # of a wheel's own files
_PROJECT_NAME = re.compile(r"[A-Za-z0-9](?:[\w.-]*[A-Za-z0-9])?", re.ASCII)


class Original:
    def __init__(self, source: Source | Tree, jobs: int | None) -> None:
        self.tree, self.detected = open_sdk(source)
        self.package, self.declared = self.detected.package, self.detected.distribution
        folder = self.detected.folder
        self._require_a_release(jobs)
        files = TreeView(
            self.tree,
            lambda path: f"{self.package}/{path[len(folder) :]}" if path.startswith(folder) else None,
        )
        self.sdk = Sdk(files, f"{self.package}/", self.package)

    @cached_property
    def made_from(self) -> MadeFrom:
        digest = ""
        if os.path.isfile(self.tree.origin):
            with open(self.tree.origin, "rb") as archive:
                digest = file_digest(archive, "sha256").hexdigest()
        return MadeFrom(self.declared.name, self.declared.version, digest)

    @property
    def wheel_stem(self) -> str:
        return f"{canonical_name(self.declared.name).replace('-', '_')}-{Version(self.declared.version)}"

    def project_files(self, package: Tree) -> dict[str, bytes]:
        """Those of a project for `package`, which is the slim one."""
        files = {**package, **self._legal_notices, ".gitignore": stand_in.GITIGNORE}
        files |= {stand_in.README: self._readme} if self._readme else {}
        return files | {PYPROJECT: stand_in.pyproject(self.declared, files, self.package)}

    def wheel_files(self, package: Tree) -> dict[str, bytes]:
        """Those of a wheel for `package`, but for RECORD and WHEEL."""
        info = self.wheel_stem + DIST_INFO
        if self.tree.kind != "wheel":
            notices = {f"{info}/licenses/{name}": text for name, text in self._legal_notices.items()}
            return {
                **package,
                **notices,
                f"{info}/{METADATA}": stand_in.core_metadata(self.declared, self._readme),
            }
        own = {path.partition("/")[2]: path for path in self.tree if is_dist_info(path)}
        metadata = {f"{info}/{name}": self.tree[path] for name, path in own.items() if name not in _REWRITTEN}
        return {**package, **{path: self.tree[path] for path in self._beside_package}, **metadata}

    def project_warnings(self) -> list[Problem]:
        dropped = self._beside_package + dist_info_paths(self.tree, "entry_points.txt")
        message = f"a project holds only the package, so it lacks {first_few(dropped)}"
        return [Problem(message, self.tree.origin, "--wheel keeps all", warning=True)] if dropped else []

    @cached_property
    def _beside_package(self) -> list[str]:
        """What else a wheel installs."""
        paths = self.tree if self.tree.kind == "wheel" else ()
        return [
            path for path in paths if not path.startswith(self.detected.folder) and not is_dist_info(path)
        ]

    @cached_property
    def _legal_notices(self) -> dict[str, bytes]:
        names = {path: path.rpartition("/")[2] for path in self.tree}
        return {
            name: self.tree[path]
            for path, name in names.items()
            if (is_dist_info(path) or path == self.detected.project_folder + name) and is_legal_notice(name)
        }

    @cached_property
    def _readme(self) -> bytes:
        if self.tree.kind != "wheel":
            return self.tree.get(self.detected.project_folder + stand_in.README, b"")
        return b"".join(re.split(rb"\r?\n\r?\n", self.tree[self.declared.path], maxsplit=1)[1:])

    def _require_a_release(self, jobs: int | None) -> None:
        tree = self.tree
        if not self.detected.folder or not _is_named(self.declared) or not self.package.isidentifier():
            hint = "give its wheel, its sdist, its project's folder or name==version"
            raise SdkgenError(
                Problem("the SDK does not say what its name and version are", tree.origin, hint)
            )
        odd = [
            each.path
            for each in tree.oddities
            if each.kind == "link" and each.path.startswith(self.detected.folder)
        ]
        if odd:
            raise SdkgenError(
                Problem(f"links are not followed: {first_few(odd)}", tree.origin, "give the wheel")
            )
        if isinstance(tree, PlainView) and tree.is_partial:
            raise SdkgenError(
                Problem("this is only part of a release", tree.origin, "give the release itself")
            )
        if isinstance(tree, PlainView) and (edited := not_as_laid_out(tree, jobs)):
            message = f"its lazy layout was edited, and the edits would be lost: {first_few(sorted(edited))}"
            raise SdkgenError(Problem(message, tree.origin, "`sdkgen audit` shows them"))


def _is_named(declared: Distribution) -> bool:
    try:
        Version(declared.version)
    except InvalidVersion:
        return False
    return bool(_PROJECT_NAME.fullmatch(declared.name))
