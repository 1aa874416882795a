"""`sdkgen.validate`: everything that is wrong with a schema."""

from collections.abc import Iterable
from typing import NamedTuple

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.long_paths import too_long_for_windows
from sdkgen.codegen.options import Options
from sdkgen.dialects import dialect_for
from sdkgen.schema.limits import PastLimitError
from sdkgen.schema.reading import origin_of
from sdkgen.schema.refusals import refused_by
from sdkgen.sources.packages import bind_document
from sdkgen.sources.schemas import read_or_ask_for_schema
from sdkgen.support.collector import collector_paused
from sdkgen.support.errors import InvalidSchemaError, Problem, SdkgenError
from sdkgen.workflows.settings import FilePath, read_settings, required


class Validation(NamedTuple):
    origin: str
    errors: list[Problem]
    warnings: list[Problem]

    @property
    def ok(self) -> bool:
        return not self.errors


@collector_paused()
def validate(
    schema: FilePath | None = None,
    *,
    refs: Iterable[FilePath] = (),
    version: str | None = None,
    dialect: str | None = None,
    fetch_refs: bool | None = None,
    config: FilePath | None = None,
) -> Validation:
    """Checks `schema`. With no errors, `generate` accepts it. Raises for an unreadable file or a limit."""
    settings = read_settings(config).overridden(
        schema=schema, refs=refs, version=version, dialect=dialect, fetch_refs=fetch_refs
    )
    source = required(settings.schema, "schema", "SCHEMA")
    try:
        document = read_or_ask_for_schema(source, settings.parameters)
        package, problems = bind_document(
            document, source, settings.refs, settings.version, fetch_refs=bool(settings.fetch_refs)
        )
    except PastLimitError:
        raise
    except InvalidSchemaError as error:
        problems = list(error.problems)
    else:
        problems += refused_by(dialect_for(settings.dialect), package.refusals)
        try:
            sdk = GeneratedSdk(package, Options())
            problems += sdk.warnings + too_long_for_windows(sdk)
        except SdkgenError as error:
            problems += error.problems
    errors = [problem for problem in problems if not problem.warning]
    return Validation(origin_of(source), errors, [problem for problem in problems if problem.warning])
