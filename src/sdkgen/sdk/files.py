"""What the text of one module says, before any name is followed into another."""

import re
from codecs import BOM_UTF8
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple, TypeAlias

from sdkgen.sdk import shape
from sdkgen.sdk.bindings import Binding, bindings_in, listed_in_all
from sdkgen.sdk.declarations import Declarations, SdkFunction, SdkMembers
from sdkgen.sdk.handwritten import Class, Def, read_definitions
from sdkgen.sdk.modules import Block, names_of, scan_blocks, split_blocks, type_imports_in
from sdkgen.sdk.origin import is_generated
from sdkgen.sdk.places import Definition
from sdkgen.sdk.syntax.literals import without_docstrings
from sdkgen.sdk.syntax.statements import TooLargeToParse, parse
from sdkgen.support.line_ends import with_unix_lines
from sdkgen.support.patterns import pattern
from sdkgen.support.search import contains, count, find
from sdkgen.tree import Tree

_OPENING_SIZE = 2048  # holds the `__all__` of nearly every resource and function
_ALL = pattern(rb"\n__all__ = \[([^\]\"#(]*+)\](?=\r?\n)")
_CLASS, _GETTER = b"\nclass ", b"\n    def "
_NAME_AFTER = {_CLASS: re.compile(rb"([^\t-\r (:]++)[(:]"), _GETTER: re.compile(rb"([^\t-\r (]++)\(self\)")}


class Lines(NamedTuple):
    """Where something is written."""

    path: str  # in the tree
    line: int  # counted from 1
    last_line: int


_Start: TypeAlias = tuple[int, int]  # an offset, and its line
_Callables: TypeAlias = tuple[dict[str, SdkFunction], dict[str, SdkMembers]]


class _Parsed(NamedTuple):
    bindings: list[Binding]
    listed: list[str] | None
    definitions: dict[str, Def | Class]
    error: str = ""
    imports: tuple[Binding, ...] = ()  # the bindings by imports that run
    is_too_large: bool = False


Summary: TypeAlias = tuple[list[str] | None, _Parsed | None]


class ModuleFile:
    """Each property reads no more than it needs, and is then kept."""

    def __init__(self, tree: Tree, path: str) -> None:
        self._tree, self.path = tree, path
        self.is_package = path.rpartition("/")[2] == shape.INIT_FILE
        self._scanned: dict[int, Declarations] = {}
        self._callables: dict[str, _Callables] = {}
        self._located: dict[str, Definition] = {}
        self._getter_starts: dict[str, dict[str, _Start]] = {}

    @cached_property
    def source(self) -> bytes:
        """With Unix line ends, and no byte order mark."""
        return with_unix_lines(self._tree[self.path].removeprefix(BOM_UTF8))

    @cached_property
    def has_header(self) -> bool:
        """Whether it says that a generator wrote it. Some hand-written overlays say so too."""
        return is_generated(self.source)

    @cached_property
    def blocks(self) -> list[Block]:
        """Compare two versions' blocks, and give `scan_blocks` those that differ.

        An `__init__.py` is one block, so that code put into it hides none of its exports.
        """
        return [Block("head", "", self.source)] if self.is_package else split_blocks(self.source)

    @cached_property
    def code_blocks(self) -> list[Block]:
        """As `blocks`, but perhaps without docstrings. Those are most of a file, and slow its scanning."""
        if self.is_package or "blocks" in vars(self):
            return self.blocks
        code = without_docstrings(self.source)
        # Only its docstring says that a function's parameter is a constant.
        if code is None or (_imports_literal(code) and contains(code, b"\ndef ")):
            return self.blocks
        return split_blocks(code)

    @cached_property
    def declarations(self) -> Declarations:
        """All that has a generated shape, with or without the header. Scans the whole file."""
        return scan_blocks(self.blocks)

    def has_block(self, name: str) -> bool:
        """Whether a class or function has this name, not counting their other forms. Scans nothing."""
        return name in self._block_by_name and self.blocks[self._block_by_name[name]].name == name

    def declarations_of(self, name: str) -> Declarations:
        """Those of the one block that defines `name`; empty if none does."""
        index = self._block_by_name.get(name)
        if index is None:
            return self.declarations if self._is_setting(name) else Declarations()
        if index not in self._scanned:
            self._scanned[index] = scan_blocks([self.blocks[index]])
        return self._scanned[index]

    def callables_of(self, name: str) -> _Callables:
        """The functions and methods of that block, and the members of its methods' results, by name."""
        if name not in self._callables:
            block = self.declarations_of(name)
            methods = (method for resource in block.resources for method in resource.methods)
            results = (result for resource in block.resources for result in resource.results)
            self._callables[name] = (
                {function.name: function for function in (*block.functions, *methods)},
                {result.name: result.members for result in results},
            )
        return self._callables[name]

    @property
    def definitions(self) -> dict[str, Def | Class]:
        """Its functions and classes, read as ordinary Python. Parses the whole file."""
        return self._parsed.definitions

    @property
    def parse_error(self) -> str:
        """Empty if it parses. Parses the whole file."""
        return self._parsed.error

    @property
    def is_too_large(self) -> bool:
        """Whether `parse_error` only says that it was not tried."""
        return self._parsed.is_too_large

    @property
    def head_limit_error(self) -> str:
        """Empty unless its imports, or the exports of a package, are too many to be read."""
        return self._importing.error if self._importing.is_too_large else ""

    @property
    def syntax_error(self) -> str:
        """Empty if it parses. Of a file that has only generated blocks, just the head is parsed."""
        return "" if self._is_regular else self._parsed.error

    @property
    def is_unparsed(self) -> bool:
        """Whether a syntax error hides what `import *` takes from it."""
        return self.listed is None and bool(self.syntax_error)

    @cached_property
    def listed(self) -> list[str] | None:
        """`__all__`, or None if there is none. Reads only the first lines of a generated file."""
        is_read = "source" in vars(self)
        opening = self.source if is_read else self._tree.opening(self.path, _OPENING_SIZE)
        if self.is_package or not (self.has_header if is_read else is_generated(opening)):
            return self._parsed.listed
        found = _ALL.search(opening) or _ALL.search(self.source)
        return _quoted_names(found[1]) if found else self._parsed.listed

    @cached_property
    def bindings(self) -> list[Binding]:
        """What its top level binds, in order. `place_of` has the lines of what it defines."""
        if not self._is_regular and not self._parsed.error:
            return self._parsed.bindings
        return self._bindings_by_blocks

    @property
    def imports(self) -> tuple[Binding, ...]:
        """Those that run. Of a file with the generator's header, only the opening ones are looked for."""
        return self._importing.imports

    @cached_property
    def type_imports(self) -> list[str]:
        """As `declarations.imports`, without a scan."""
        return type_imports_in(self.code_blocks[0].source.decode(errors="replace"))

    @property
    def first_lines(self) -> dict[str, int]:
        """Where each block starts."""
        if "blocks" in vars(self):
            return {block.name: line for block, line in zip(self.blocks, self._first_lines, strict=False)}
        lines, offset, line = {}, 0, 1
        for _, name, code in self.code_blocks[1:]:
            opening = code[: code.find(b"\n", code.find(f" {name}".encode()))]
            if name and (start := find(self.source, b"\n" + opening, offset) + 1):
                line += count(self.source, b"\n", offset, start)
                lines[name], offset = line, start
        return lines

    @property
    def summary(self) -> Summary:
        """What a worker process has found out, so that `restore` can spare another the reading."""
        return self.listed, vars(self).get("_parsed")

    def restore(self, summary: Summary) -> None:
        self.listed, parsed = summary
        if parsed:
            self._parsed = parsed

    def line_of(self, name: str, *members: str) -> int:
        """A line of `place_of`. That of a generated class or getter is found without splitting the file."""
        found = self._class_starts.get(name) if self.has_header and len(members) < 2 else None
        if found and members:
            if name not in self._getter_starts:
                end = find(self.source, _CLASS, found[0])
                end = end if end >= 0 else len(self.source)
                self._getter_starts[name] = _starts(_GETTER, self.source, found, end)
            found = self._getter_starts[name].get(members[0])
        return found[1] if found else self.place_of(name, *members).line

    def place_of(self, name: str, *members: str) -> Lines:
        """The lines that define `name`; with `members`, the line of the last, each inside the one before."""
        if self._is_setting(name) and shape.CONFIG_CLASS in self._block_by_name:
            name, members = shape.CONFIG_CLASS, (name, *members)
        if name not in self._located:
            self._located[name] = self._definition(name)
        found = self._located[name]
        line = found.line_of(*members)
        return Lines(self.path, line or found.first_line, line or found.last_line)

    def _definition(self, name: str) -> Definition:
        bound = None if self._is_regular else self._last_bindings.get(name)
        if bound and not self.declarations_of(name).functions:
            first, text = bound.line, b"\n".join(self._lines[bound.line - 1 : bound.last_line])
        else:
            index = self._block_by_name.get(name, 0)
            first, text = self._first_lines[index], self.blocks[index].source
        return Definition(first, text.decode(errors="replace"))

    def _is_setting(self, name: str) -> bool:
        return self.path.endswith(shape.CONFIG_FILE) and name in self._setting_names

    @cached_property
    def _setting_names(self) -> set[str]:
        return {setting.name for setting in self.declarations.config}

    @cached_property
    def _last_bindings(self) -> dict[str, Binding]:
        return {found.name: found for found in self._parsed.bindings}

    @cached_property
    def _lines(self) -> list[bytes]:
        return self.source.split(b"\n")

    @cached_property
    def _class_starts(self) -> dict[str, _Start]:
        return _starts(_CLASS, self.source, (0, 1), len(self.source))

    @cached_property
    def _block_by_name(self) -> dict[str, int]:
        return {name: index for index, block in enumerate(self.blocks) for name in names_of(block)}

    @cached_property
    def _first_lines(self) -> list[int]:
        return list(accumulate((count(block.source, b"\n") for block in self.blocks), initial=1))

    @cached_property
    def _is_regular(self) -> bool:
        """Whether its blocks tell all that it defines, which spares parsing it."""
        if self.is_package or not self.has_header:
            return False
        if len(self.blocks) == 1 or any(block.kind in ("other", "config") for block in self.blocks):
            return False
        if self._head.error or self.listed is None:
            return False
        return {found.name for found in self._bindings_by_blocks}.issuperset(self.listed)

    @cached_property
    def _bindings_by_blocks(self) -> list[Binding]:
        defined = (Binding("definition", name) for name in self._block_by_name)
        # After the last class of a file of types come the second names of any that were renamed.
        trailer = self.blocks[-1].source.rpartition(b"\n ")[2].partition(b"\n")[2].strip()
        return [*self._head.bindings, *defined, *_read_small(trailer).bindings]

    @property
    def _importing(self) -> _Parsed:
        return self._head if self.has_header and not self.is_package else self._parsed

    @cached_property
    def _head(self) -> _Parsed:
        return _read_small(_ALL.sub(b"", self.code_blocks[0].source, count=1).rstrip())

    @cached_property
    def _parsed(self) -> _Parsed:
        return _read(self.source)


def _starts(lead: bytes, source: bytes, at: _Start, end: int) -> dict[str, _Start]:
    """Where each name that follows `lead` first stands, from `at` to `end`."""
    starts: dict[str, _Start] = {}
    name, (offset, line) = _NAME_AFTER[lead], at
    while (found := find(source, lead, offset, end)) >= 0:
        found += len(lead)
        offset, line = found, line + count(source, b"\n", offset, found)
        if match := name.match(source, found):
            starts.setdefault(match[1].decode(errors="replace"), (offset, line))
    return starts


def _imports_literal(code: bytes) -> bool:
    return contains(code[: find(code, b"\n__all__")], b" Literal")


def _quoted_names(items: bytes) -> list[str]:
    return items.decode(errors="replace").split("'")[1:-1:2]


def _read(source: bytes) -> _Parsed:
    try:
        tree = parse(source)
        bindings = bindings_in(tree)
        imports = tuple(found for found in bindings if found.module and found.runs)
        return _Parsed(bindings, listed_in_all(tree), read_definitions(tree), imports=imports)
    except TooLargeToParse as error:
        return _Parsed([], None, {}, error.msg, is_too_large=True)
    except SyntaxError as error:
        return _Parsed([], None, {}, f"line {error.lineno or 1} does not parse: {error.msg}")


_read_small = lru_cache(maxsize=1024)(_read)  # most files of an SDK have one of a few heads
