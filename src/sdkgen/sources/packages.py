"""Loads a schema file, and the packages it refers to, into the model."""

from collections.abc import Iterable
from pathlib import Path

from sdkgen.distribution.versions import to_semver
from sdkgen.schema.bind import bind
from sdkgen.schema.findings import Spec
from sdkgen.schema.model import Package
from sdkgen.schema.reading import origin_of
from sdkgen.sources.refs import RefSources
from sdkgen.sources.schemas import read_schema
from sdkgen.support.errors import Problem


def load_package(
    source: str | Path,
    refs: Iterable[str | Path] = (),
    version: str | None = None,
    default_version: str | None = None,
) -> tuple[Package, list[Problem]]:
    """The package in the schema file `source` (`-` for standard input), and warnings.

    `refs` are the values of `--ref`. `version`, in semver or PEP 440, replaces the schema's;
    `default_version` counts only if the schema has none.
    """
    document = read_schema(source)
    return bind_document(document, source, refs, version_to_set(document, version, default_version))


def version_to_set(document: Spec, version: str | None, default_version: str | None) -> str | None:
    """None if the schema's own version stands."""
    return version or (None if document.get("version") else default_version)


def bind_document(
    document: Spec, source: str | Path, refs: Iterable[str | Path], version: str | None
) -> tuple[Package, list[Problem]]:
    """As `load_package`, for a document that has been read from `source`."""
    resolve = RefSources(refs)
    if "guessedTokens" in document:  # `extract` wrote it without these packages
        from sdkgen.recover.externals import look_up_guesses

        look_up_guesses(document, resolve)
    return bind(document, origin_of(source), resolve, to_semver(version) if version else None)
