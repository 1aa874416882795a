"""Reads a source that has to be a schema."""

import os
from collections.abc import Sequence

from sdkgen.schema.findings import Spec
from sdkgen.schema.reading import origin_of, read_document
from sdkgen.sources import Source, on_disk
from sdkgen.sources.plugins import is_plugin, plugin_schema
from sdkgen.support.errors import Problem, SdkgenError


def read_schema(source: Source) -> Spec:
    """A file, `REV:PATH`, or `-` for standard input."""
    return read_document(on_disk(source), origin_of(str(source)))


def read_or_ask_for_schema(source: Source, parameters: Sequence[str] = ()) -> Spec:
    """Also takes a provider, and runs it. So it is only for commands whose user owns the provider."""
    name = os.fspath(source)
    if is_plugin(name):
        return plugin_schema(name, parameters)
    if parameters:
        message = f"only a provider's binary or folder takes parameters, such as {parameters[0]!r}"
        raise SdkgenError(Problem(message, name, "name the output folder with -o"))
    return read_schema(source)
