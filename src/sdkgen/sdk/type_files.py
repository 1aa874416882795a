"""`_inputs.py`, `outputs.py` and `_enums.py` as rows of classes that can be moved, and what they name."""

import re
import sys
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sdkgen.sdk import shape
from sdkgen.sdk.bindings import Binding
from sdkgen.sdk.modules import Block, names_of, scan_blocks
from sdkgen.sdk.origin import is_generated
from sdkgen.sdk.syntax.strings import code_of
from sdkgen.support.patterns import pattern

TYPE_MODULES = (shape.ENUMS, shape.INPUTS, shape.OUTPUTS)

_ALL = pattern(rb"^__all__ = \[\n(?:    '[^'\n]+',\n)*+\]\n", re.MULTILINE)
_IMPORTS_ONLY = pattern(
    rb"(?:#.*\n|\n|(?:    )?(?:import|from) [\w., *]+\n|if sys\.version_info >= \(3, 11\):\n|else:\n"
    rb"|MYPY = False\n)*+"
)
_INNER_IMPORT = pattern(rb"^ *(?:from \S+ )?import ", re.MULTILINE)
_PARAMETER_TYPE = pattern(rb":param ([^:\n]*):")
_WORD_BYTES = frozenset(b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.'\"")
_KEEP_WORDS = bytes(byte if byte in _WORD_BYTES or byte > 127 else ord(" ") for byte in range(256))


class Words(NamedTuple):
    """The dotted names in some code, but not in its docstrings. Any other word that looks like one counts."""

    bare: set[str]
    quoted: set[str]  # as in annotations, which are looked up only when they are resolved
    lines: int

    @property
    def dotted(self) -> set[str]:
        return self.bare | self.quoted


def words_in(source: bytes) -> Words:
    code = code_of(source)
    bare, quoted = set(), set()
    for word in b" ".join(set(code.translate(_KEEP_WORDS).split())).decode(errors="replace").split():
        if word[0] in "'\"":
            quoted.add(word.strip("'\""))
        else:
            bare.add(word.rstrip("'\""))
    return Words(bare, quoted, code.count(b"\n"))


def documented_classes(source: bytes) -> set[str]:
    """The names in the types of `:param` lines. Only these have the members of an output's union."""
    lines = b" ".join(_PARAMETER_TYPE.findall(source)).decode(errors="replace")
    return set(re.findall(r"'(\w+)'", lines))


def first_names(dotted: Iterable[str]) -> set[str]:
    return {name.partition(".")[0] for name in dotted}


class TypeBlock(NamedTuple):
    """A class, with its TypedDicts."""

    name: str
    names: list[str]  # in the order of `__all__`
    source: bytes


class TypeFile(NamedTuple):
    imports: bytes  # all that precedes `__all__`
    gap: bytes  # between that and the first class
    blocks: list[TypeBlock]

    @property
    def names(self) -> list[str]:
        return [name for block in self.blocks for name in block.names]

    def only(self, blocks: list[TypeBlock]) -> "TypeFile":
        """With these of its classes, and the blank lines that its last has after it."""
        last, ending = blocks[-1], self.blocks[-1].source[len(self.blocks[-1].source.rstrip(b"\n")) :]
        return self._replace(blocks=[*blocks[:-1], last._replace(source=last.source.rstrip(b"\n") + ending)])

    def head(self) -> bytes:
        listed = "".join(f"    '{name}',\n" for name in self.names)
        return self.imports + f"__all__ = [\n{listed}]\n".encode() + self.gap

    def text(self) -> bytes:
        return b"".join([self.head(), *(block.source for block in self.blocks)])


def only_declares(blocks: Sequence[Block]) -> bool:
    """Whether these are a module of generated classes and functions, and of no other."""
    is_regular = all(block.kind not in ("other", "config") for block in blocks)
    return is_regular and len(blocks) > 1 and is_generated(blocks[0].source)


def has_handwritten_code(blocks: Sequence[Block]) -> bool:
    """An overlay can have a generator's header, and classes that open as generated ones do."""
    if not only_declares(blocks) or scan_blocks(blocks).unread:
        return True
    return any(_INNER_IMPORT.search(code_of(block.source)) for block in blocks[1:])


def is_import_of_types(found: Binding) -> bool:
    """Whether a generated module has it for its annotations. Every one has the same other imports."""
    if found.module.startswith("."):
        return found.name != shape.UTILITIES
    return found.module.partition(".")[0] not in ("", "pulumi", "typing_extensions", *sys.stdlib_module_names)


def around_all(head: bytes) -> tuple[bytes, bytes] | None:
    """What precedes and what follows the `__all__` of a file of types."""
    listed = _ALL.search(head)
    return (head[: listed.start()], head[listed.end() :]) if listed else None


def read_type_file(head: Block, *blocks: Block) -> TypeFile | None:
    """None unless it is imports, `__all__` and the generated classes that it lists, and nothing else."""
    pieces = around_all(head.source)
    if not is_generated(head.source) or not pieces or not _IMPORTS_ONLY.fullmatch(b"".join(pieces)):
        return None
    if not blocks or any(block.kind not in ("class", "enum") for block in blocks):
        return None
    file = TypeFile(*pieces, [TypeBlock(block.name, names_of(block), block.source) for block in blocks])
    return file if file.head() == head.source and not _has_trailer(blocks[-1]) else None


def _has_trailer(block: Block) -> bool:
    """Whether a statement follows the class, such as the second name of one that was renamed."""
    return not block.source.rstrip().rpartition(b"\n")[2].startswith(b" ")
