"""Loads a schema file, and the packages it refers to, into the model."""

from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from sdkgen.distribution.versions import to_semver
from sdkgen.schema.bind import bind
from sdkgen.schema.findings import Spec
from sdkgen.schema.model import Package
from sdkgen.schema.reading import origin_of
from sdkgen.sources.refs import RefSources
from sdkgen.sources.schemas import read_schema
from sdkgen.support.errors import InvalidSchemaError, Problem, SdkgenError


def load_package(
    source: str | Path,
    refs: Iterable[str | Path] = (),
    version: str | None = None,
    default_version: str | None = None,
    *,
    fetch_refs: bool = False,
) -> tuple[Package, list[Problem]]:
    """The package in the schema file `source` (`-` for standard input), and warnings.

    `refs` are the values of `--ref`. `version`, in semver or PEP 440, replaces the schema's;
    `default_version` counts only if the schema has none.
    """
    document = read_schema(source)
    version = version_to_set(document, version, default_version)
    return bind_document(document, source, refs, version, fetch_refs=fetch_refs)


def version_to_set(document: Spec, version: str | None, default_version: str | None) -> str | None:
    """None if the schema's own version stands."""
    return version or (None if document.get("version") else default_version)


def bind_document(
    document: Spec,
    source: str | Path,
    refs: Iterable[str | Path],
    version: str | None,
    *,
    fetch_refs: bool = False,
    marks_secrets: bool = False,
) -> tuple[Package, list[Problem]]:
    """As `load_package`, for a document that has been read from `source`.

    With `marks_secrets`, it warns of each reference that cannot say what is secret.
    """
    resolve = RefSources(refs, fetch_refs)
    if "guessedTokens" in document:  # `extract` wrote it without these packages
        from sdkgen.recover.externals import look_up_guesses

        look_up_guesses(document, resolve)
    try:
        package, warnings = bind(
            document, origin_of(source), resolve, to_semver(version) if version else None
        )
    except InvalidSchemaError as error:
        if resolve.failed_downloads:  # the schema itself may be sound
            raise SdkgenError(*resolve.failed_downloads, *error.problems) from None
        raise
    warnings += resolve.secret_warnings(package) if marks_secrets else []
    return package, [problem._replace(warning=True) for problem in resolve.failed_downloads] + warnings


def as_local(package: Package) -> Package:
    """The package as `pulumi package add` and `gen-sdk --local` see it."""
    if not package.version:
        hint = "add 'version' to the schema, or pass --version"
        raise SdkgenError(Problem("--local needs a version", package.origin, hint))
    return replace(package, support_pack=True)
