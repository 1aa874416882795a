"""Loads a schema file, and the packages it refers to, into the model."""

from collections.abc import Iterable
from pathlib import Path

from sdkgen.errors import Problem
from sdkgen.schema.bind import bind
from sdkgen.schema.model import Package
from sdkgen.schema.reading import origin_of, read_document
from sdkgen.versions import to_semver
from sdkgen.workflows.refs import RefSources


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
    document = read_document(source)
    if not version and not document.get("version"):
        version = default_version
    return bind(document, origin_of(source), RefSources(refs), to_semver(version) if version else None)
