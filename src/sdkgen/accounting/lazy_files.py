"""Carries the audit of an SDK's plain view over to its real files, which have the lazy layout.

The generator's modules are laid out again, and each real file is compared with the result. So nothing rests
on the view: what it misses, or reads wrongly, shows as a difference.
"""

from collections.abc import Mapping

from sdkgen.accounting.result import AuditedFile
from sdkgen.lazy.layout import lay_out_again
from sdkgen.linediff import compare_file
from sdkgen.reproduce.regeneration import comparable
from sdkgen.sdk.plain_view import PlainView, whole_of


def as_laid_out(
    view: PlainView, files: Mapping[str, AuditedFile], generated: Mapping[str, bytes], jobs: int | None
) -> dict[str, AuditedFile]:
    """`generated` has the generator's text of each module of the view that differs from it."""
    real, expected = view.lazy, lay_out_again(view, generated, jobs)

    def judged(path: str) -> AuditedFile:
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
