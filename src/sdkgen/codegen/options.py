"""What, beside the schema, decides an SDK's bytes."""

from msgspec import Struct

from sdkgen.dialects import OWN_TOOL, Dialect, dialect_for


class Options(Struct, frozen=True, kw_only=True):
    dialect: Dialect = dialect_for()
    tool_name: str = OWN_TOOL
    overlays: dict[str, bytes] = {}  # by path within the package
    readme: str | None = None  # the distribution's
    lazy: bool = False  # the layout
