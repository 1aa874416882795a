"""Carries the audit of an SDK's plain view over to its real files, which have the lazy layout.

The generator's modules are laid out again, and each real file is compared with the result. So nothing rests
on the view: what it misses, or reads wrongly, shows as a difference.
"""

from collections.abc import Mapping

from sdkgen.accounting.result import AuditedFile
from sdkgen.distribution.metadata import read_distribution
from sdkgen.distribution.paths import folder_name
from sdkgen.lazy.layout import lay_out_again
from sdkgen.linediff import compare_file
from sdkgen.output import stand_in
from sdkgen.reproduce.regeneration import comparable
from sdkgen.sdk.model import open_sdk
from sdkgen.sdk.plain_view import PlainView, whole_of
from sdkgen.sdk.registration import with_table_of
from sdkgen.sdk.shape import INIT_FILE
from sdkgen.sdk.slim_record import SLIM_RECORD
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.tree.base import PYPROJECT
from sdkgen.tree.view import TreeView


def as_laid_out(
    view: PlainView, files: Mapping[str, AuditedFile], generated: Mapping[str, bytes], jobs: int | None
) -> dict[str, AuditedFile]:
    """`generated` has the generator's text of each module of the view that differs from it."""
    root = view.folder + INIT_FILE
    if view.is_partial and root in generated and (sdk := open_sdk(view)):
        generated = {**generated, root: with_table_of(sdk, generated[root])}
    real, expected = view.lazy, lay_out_again(view, generated, jobs)
    packaging = _slim_packaging(view)

    def judged(path: str) -> AuditedFile:
        if path in packaging:
            return AuditedFile(path, "metadata")
        origin = path if path in files else whole_of(path)
        plain = files.get(origin) if origin not in generated else None
        if path not in real and path not in expected:
            return files[path]
        if path not in real:
            return AuditedFile(path, "modified", ("is missing",), compare_file(path, expected[path], None))
        if path not in expected or (plain and plain.status == "handwritten"):
            reasons = plain.reasons if plain else ()
            return AuditedFile(path, "handwritten", reasons, compare_file(path, None, real[path]))
        actual, wanted = comparable(real[path], expected[path])
        if actual != wanted:
            return AuditedFile(path, "modified", (), compare_file(path, wanted, actual))
        return plain._replace(path=path) if plain else AuditedFile(path, "generated")

    return {path: judged(path) for path in {*files, *real, *expected}}


def _slim_packaging(view: PlainView) -> list[str]:
    """The files of a slim SDK that only describe it. What they say is among the notices."""
    if not view.slim_record:
        return []
    package = folder_name(view.folder)
    prefix = view.folder.removesuffix(f"{package}/")
    project = TreeView(view.lazy, lambda path: path.removeprefix(prefix) if path.startswith(prefix) else None)
    written = stand_in.pyproject(read_distribution(project), project, package)
    is_as_written = with_unix_lines(project.get(PYPROJECT, b"")) == written
    return [view.folder + SLIM_RECORD, *([prefix + PYPROJECT] if is_as_written else [])]
