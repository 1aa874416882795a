"""How large a schema may be. Each limit is far above the largest real provider."""

from sdkgen.support.errors import InvalidSchemaError, Problem, SdkgenError

MAX_BYTES = 512 * 2**20
MAX_DEPTH = 200  # objects and lists inside each other
MAX_TYPE_DEPTH = 32  # arrays, maps and unions inside each other: Python's parser refuses much more
# Each array or map doubles the time that `typing` takes over an input's annotation when the SDK is used.
MAX_COLLECTION_DEPTH = 10
MAX_MODULE_DEPTH = 32  # parts of a module's path
MAX_NAMESAKES = 200  # definitions of one name in one module: each gets an underscore more than the last
MAX_ALIAS_VALUES = 2_000_000  # values that YAML aliases add to a document
MAX_ALIAS_CHARACTERS = 128 * 2**20  # text that they add


class PastLimitError(InvalidSchemaError):
    """Among the problems is one of size, which says nothing about whether the schema is valid."""


def too_deep(where: str) -> SdkgenError:
    return SdkgenError(Problem(f"the schema is nested deeper than the limit of {MAX_DEPTH} levels", where))
