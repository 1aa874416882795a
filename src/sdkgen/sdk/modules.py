"""Splits a generated module into its top-level blocks, and reads them.

Generated code is so regular that a few patterns read it many times faster than a parser would. They read
declarations, and do not verify the statements in a body: `sdkgen audit` does that.
"""

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple, TypeAlias

import msgspec

from sdkgen.sdk import shape
from sdkgen.sdk.classes import read_object_class
from sdkgen.sdk.config import read_config, read_config_variables
from sdkgen.sdk.declarations import Declarations, ObjectClass, Registration, Unread
from sdkgen.sdk.enums import read_enum
from sdkgen.sdk.functions import read_function
from sdkgen.sdk.resources import read_resource
from sdkgen.sdk.syntax.literals import IN_TRIPLE_QUOTES
from sdkgen.sdk.syntax.matching import RECENT
from sdkgen.sdk.type_names import INPUTS_IMPORT, OUTPUTS_IMPORT
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.support.patterns import pattern
from sdkgen.support.search import find

BlockKind: TypeAlias = Literal["head", "class", "resource", "enum", "function", "config", "derived", "other"]


class Block(NamedTuple):
    """A class with its TypedDict, a function with its `_output` form, or what precedes the first of them.

    A `derived` block only repeats what another says: an awaitable class, or a deprecation warning.
    """

    kind: BlockKind
    name: str  # empty for the head, which is all of an `__init__.py`
    source: bytes


_START = pattern(
    rb"\n(?=[@cdiw])(?:"
    rb"(?:@pulumi\.(input_type|output_type|type_token).*\n|if not MYPY:\n    )?"
    rb"class ([^\t-\r (:]++)(?:\((.*)\))?:$"
    rb'|def (?!_register_module\(\))([^\t-\r (]++)\(|warnings\.warn\(""")',
    re.MULTILINE,
)
_TYPED_DICT = pattern(rb"(?:if not MYPY:\n    )?class ([^\s(:]+)\(TypedDict\):")
_HEAD_LINES = pattern(
    r"(?>\n*+(?:#[^\r\n]*|(?:    )?(?:import [\w.]+(?: as \w+)?|from [\w.]+ import [\w, *]+)"
    r"|if sys\.version_info >= \(3, 11\):|else:|if typing\.TYPE_CHECKING:|MYPY = False"
    r"|__all__ = \[[A-Za-z\w\s',]*+\]|__config__ = pulumi\.Config\('[\w-]+'\)"
    r"|    \w+ = (?:__\w+|_utilities\.lazy_import\('[\w.]+'\))"
    r"|sys\.modules\[__name__\]\.__class__ = _ExportableConfig)(?:\n|\Z))*+"
)
_TYPE_IMPORTS = pattern(r" import _utilities\n((?:(?:from|import) .*\n)*)")
_EXPORT = pattern(r"^from \.(\w+) import \*$", re.MULTILINE)
_CHILD = pattern(r"^    (\w+) = (?:__\1$|_utilities\.lazy_import\()", re.MULTILINE)
_REGISTER = pattern(
    rf'\n_utilities\.register\(\n    resource_modules="""({IN_TRIPLE_QUOTES})""",\n'
    rf'    resource_packages="""{IN_TRIPLE_QUOTES}"""\n\)\n'
)
# In the spring of 2021, an `__init__.py` imported its subpackages at once, and had code to register classes.
_EAGER_CHILDREN = pattern(r"\nfrom \. import \(\n((?>    \w+,\n)*+)\)\n")
_REGISTERING_CODE = pattern(r"\ndef _register_module\(\):\n(?>(?:    .*)?\n)*+_register_module\(\)\n")
_INDEX_MARK = pattern(r"\n(?:import typing|# Export this package's modules as members:|from \. import \()\n")
_LAST_STATEMENT = b"_utilities.settle_annotations(__name__)\n"  # sdkgen's, where a class hides an import
_WARNING = pattern(rf'warnings\.warn\("""{IN_TRIPLE_QUOTES}""", DeprecationWarning\)')


class _RegisteredModule(msgspec.Struct):
    fqn: str
    classes: dict[str, str]


def scan_module(source: bytes) -> Declarations:
    return scan_blocks(split_blocks(source))


def scan_index(source: bytes) -> Declarations:
    """For an `__init__.py`. It is read as one block, so that code put into it hides none of its exports."""
    return scan_blocks([Block("head", "", with_unix_lines(source))])


def split_blocks(source: bytes) -> list[Block]:
    """The blocks of a module, in order, head first. Two blocks can have one name."""
    source = with_unix_lines(source)
    blocks = []
    kind: BlockKind = "head"
    name, start, awaits_class = b"", 0, False
    for match in _START.finditer(source):
        decorator, class_name, base, function_name = match.groups()
        if awaits_class and decorator == b"input_type":
            name, awaits_class = class_name, False
            continue
        if awaits_class and base == b"TypedDict":  # the second, for an `_output` form
            continue
        if kind == "function" and function_name == name + b"_output":
            continue
        blocks.append(Block(kind, name.decode(errors="replace"), source[start : match.start() + 1]))
        start, name = match.start() + 1, class_name or function_name or b""
        awaits_class = base == b"TypedDict"
        kind = "function" if function_name else _class_kind(decorator, name, base or b"")
    blocks.append(Block(kind, name.decode(errors="replace"), source[start:]))
    return blocks


def names_of(block: Block) -> list[str]:
    """All that a block defines: a class's TypedDicts too, and a function's `_output` form."""
    names = [block.name] if block.name else []
    if block.kind == "class" and (twin := _TYPED_DICT.match(block.source)):
        names.append(twin[1].decode(errors="replace"))
        if (end := find(block.source, b"(TypedDict):\n", twin.end())) >= 0:  # a second, for an `_output` form
            twin = _TYPED_DICT.match(block.source, block.source.rfind(b"\n", 0, end) + 1)
            names += [twin[1].decode(errors="replace")] if twin else []
    output_form = block.name + shape.OUTPUT_FORM_SUFFIX
    if block.kind == "function" and f"\ndef {output_form}(".encode() in block.source:
        names.append(output_form)
    return names


def _class_kind(decorator: bytes | None, name: bytes, base: bytes) -> BlockKind:
    if decorator in (b"input_type", b"output_type") or base == b"TypedDict":
        return "class"
    if base.startswith(b"pulumi."):
        return "resource"
    if base.endswith(b", Enum") or (decorator == b"type_token" and not base):
        return "enum"
    if name == b"_ExportableConfig":
        return "config"
    return "derived" if not name or name == b"Awaitable" + base else "other"


def scan_blocks(blocks: Iterable[Block]) -> Declarations:
    """The declarations in any of a module's blocks. Each is read on its own."""
    module = Declarations()
    for kind, name, source in blocks:
        source = source.removesuffix(_LAST_STATEMENT)
        text = "" if kind == "class" else source.decode(errors="replace")
        leftovers: list[str] = []
        if kind == "class":
            object_class, leftovers = _read_class(source)
            if object_class:
                module.classes.append(object_class)
        elif kind == "resource":
            if resource := read_resource(text, leftovers):
                module.resources.append(resource)
        elif kind == "function":
            if function := read_function(text, leftovers):
                module.functions.append(function)
        elif kind == "enum":
            if enum := read_enum(text, leftovers):
                module.enums.append(enum)
        elif kind == "config":
            module.config += read_config(text, leftovers)
        elif kind == "head":
            _read_head(text, module, leftovers)
        elif kind == "other" or not name:
            leftovers.append(_WARNING.sub("", text, count=1))
        if leftover := next(filter(None, map(str.strip, leftovers)), ""):
            module.unread.append(Unread(name, leftover.partition("\n")[0]))
    return module


@lru_cache(maxsize=RECENT)
def _read_class(source: bytes) -> tuple[ObjectClass | None, list[str]]:
    leftovers: list[str] = []
    return read_object_class(source.decode(errors="replace"), leftovers), leftovers


def type_imports_in(head: str) -> list[str]:
    """`Declarations.imports`, of any module but an `__init__.py`."""
    return found[1].splitlines() if (found := _TYPE_IMPORTS.search(head)) else []


def _read_head(text: str, module: Declarations, leftovers: list[str]) -> None:
    if _INDEX_MARK.search(text):
        module.exports = [name for name in _EXPORT.findall(text) if name != shape.INPUTS]
        module.imports = [line for line in (INPUTS_IMPORT, OUTPUTS_IMPORT) if f"\n{line}\n" in text]
        module.children = list(dict.fromkeys(_CHILD.findall(text)))
        if eager := _EAGER_CHILDREN.search(text):
            module.children += eager[1].replace(",", "").split()
        text = _REGISTERING_CODE.sub("", _EAGER_CHILDREN.sub("", text))
        if register := _REGISTER.search(text):
            text = text[: register.start()] + text[register.end() :]
            module.registrations = _registrations(register[1], leftovers)
    else:
        module.imports = type_imports_in(text)
    if " = __config__.get(" in text:
        module.config, text = read_config_variables(text, leftovers)
    imports_end = max(text.find("\n__all__ = ["), 0)
    leftovers += _beyond_head_lines(text[:imports_end]), _HEAD_LINES.sub("", text[imports_end:], count=1)


@lru_cache(maxsize=RECENT)
def _beyond_head_lines(text: str) -> str:
    return _HEAD_LINES.sub("", text, count=1)


def _registrations(table: str, leftovers: list[str]) -> list[Registration]:
    try:
        entries = msgspec.json.decode(table, type=list[_RegisteredModule])
    except (msgspec.DecodeError, RecursionError):
        leftovers.append("_utilities.register(")
        return []
    return [
        Registration(token, entry.fqn.partition(".")[2].replace(".", "/"), name)
        for entry in entries
        for token, name in entry.classes.items()
    ]
