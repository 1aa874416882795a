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
CONFIG_STUB_FILE = f"{INIT}.pyi"

PROVIDER_CLASS = "Provider"
CONFIG_CLASS = "_ExportableConfig"
OUTPUT_FORM_SUFFIX = "_output"
AWAITABLE_PREFIX = "Awaitable"
DICT_SUFFIX = "Dict"
