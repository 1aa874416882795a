"""Tells a generated module from one that only has a generator's header."""

from sdkgen.sdk import lazy_forms, shape
from sdkgen.sdk.modules import scan_index, scan_module
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.tree.base import SETUP

_STUB = f"{shape.INIT}.pyi"
_SETUP_ENDINGS = (b" zip_safe=False)\n", b" include_package_data=False)\n")
_NEVER_EXPORTED = (
    *(shape.INIT_FILE, shape.UTILITIES_FILE, shape.INPUTS_FILE, shape.OUTPUTS_FILE),
    *(_STUB, lazy_forms.SUPPORT_FILE, f"{shape.CONFIG_VARIABLES}.py"),
)


def has_generated_shape(name: str, source: bytes) -> bool:
    """Whether the file called `name` declares what a generator would, and nothing else."""
    source = with_unix_lines(source)
    if name == shape.UTILITIES_FILE:
        return b"\ndef get_plugin_download_url(" in source
    if name == SETUP and b"\nfrom setuptools import " in source:
        return b"\ndef readme():\n" in source and source.endswith(_SETUP_ENDINGS)
    if name == lazy_forms.SUPPORT_FILE:
        return b"\ndef left_out(" in source
    if lazy_forms.split_table(source):
        return True
    source = lazy_forms.plain_index(source) if name == shape.INIT_FILE else lazy_forms.plain_module(source)
    if name == _STUB:
        return b"\nimport pulumi.runtime\n" in source
    if name == shape.INIT_FILE:
        is_index = b" import _utilities\nimport typing\n" in source or b"= _ExportableConfig\n" in source
        return is_index and not scan_index(source).unread
    module = scan_module(source)
    declared = module.classes or module.resources or module.functions or module.enums or module.config
    return bool(declared) and not module.unread


def generated_entries(index: bytes) -> set[str]:
    """The names that a generator may have written in the folder whose `__init__.py` is `index`."""
    module = scan_index(lazy_forms.plain_index(with_unix_lines(index)))
    return {*_NEVER_EXPORTED, *module.children, *(f"{name}.py" for name in module.exports)}
