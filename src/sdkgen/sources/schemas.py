"""Reads a source that has to be a schema."""

from sdkgen.schema.findings import Spec
from sdkgen.schema.reading import origin_of, read_document
from sdkgen.sources import Source, on_disk


def read_schema(source: Source) -> Spec:
    """A file, `REV:PATH`, or `-` for standard input."""
    return read_document(on_disk(source), origin_of(str(source)))
