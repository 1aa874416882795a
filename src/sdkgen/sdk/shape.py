"""The names that every generator gives to the fixed parts of an SDK."""

INIT = "__init__"
INPUTS = "_inputs"
OUTPUTS = "outputs"
ENUMS = "_enums"
UTILITIES = "_utilities"
PROVIDER = "provider"
CONFIG = "config"  # a subpackage
CONFIG_VARIABLES = "vars"  # a module in it

INIT_FILE = f"{INIT}.py"
INPUTS_FILE = f"{INPUTS}.py"
OUTPUTS_FILE = f"{OUTPUTS}.py"
ENUMS_FILE = f"{ENUMS}.py"
UTILITIES_FILE = f"{UTILITIES}.py"
PROVIDER_FILE = f"{PROVIDER}.py"
CONFIG_FILE = f"{CONFIG}/{CONFIG_VARIABLES}.py"
CONFIG_STUB_FILE = f"{CONFIG}/{INIT}.pyi"

PACKAGE_PREFIX = "pulumi_"
PROVIDER_CLASS = "Provider"
CONFIG_CLASS = "_ExportableConfig"
OUTPUT_FORM_SUFFIX = "_output"
AWAITABLE_PREFIX = "Awaitable"
DICT_SUFFIX = "Dict"
ARGS_SUFFIX = "Args"
INIT_ARGS_SUFFIX = "InitArgs"  # of a resource's args class, where an input type has the usual name
RESULT_SUFFIX = "Result"
LATE_DICT_SUFFIX = "InputDict"  # of the TypedDict that sdkgen adds for `_output` forms
ROOT_PACKAGE = "root_package"  # in sdkgen's `_utilities.py`: the package itself

# Every call of generated code goes through these, so no working SDK has another use for them.
VITAL_NAMES = frozenset({"pulumi", UTILITIES, "_builtins", "_warnings"})
# The other names that generated code calls, or derives classes from.
CALLED_NAMES = frozenset(
    {"builtins", "warnings", "sys", "types", "isinstance", "super", "staticmethod", "property", "overload"}
    | {"dict", "list", "str", "int", "float", "bool", "Enum", "TypedDict"}
)


def is_shared_file(path: str) -> bool:
    """Whether it serves a whole package or SDK, and so declares no resource or function."""
    return path.rpartition("/")[2] in (INPUTS_FILE, OUTPUTS_FILE, UTILITIES_FILE)


def star_import(stem: str) -> bytes:
    """The line, with the line end before it, by which an `__init__.py` exports a module beside it."""
    return f"\nfrom .{stem} import *".encode(errors="replace")
