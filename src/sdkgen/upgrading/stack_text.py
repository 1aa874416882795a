"""The text of a `Pulumi.<stack>.yaml`: its nodes, their places, and edits that leave the rest as it is."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import yaml

from sdkgen.program.source import Unparsed

_NOT_PLAIN_IN_A_LIST = re.compile(r"[,\[\]{}?]")
_DASH = "- "


class YamlEdit(NamedTuple):
    start: int
    end: int
    text: str


class YamlEntry(NamedTuple):
    """A key of a mapping, with its value."""

    key: yaml.ScalarNode
    value: yaml.Node
    parent: yaml.MappingNode


class StackText:
    def __init__(self, file: str, content: bytes) -> None:
        self.file, self.content = file, content
        self._encoding = json.detect_encoding(content)
        self.text = content.decode(self._encoding)

    def edited(self, edits: Iterable[YamlEdit]) -> "StackText":
        parts: list[str] = []
        done = 0
        for start, end, replacement in sorted(set(edits)):
            parts += self.text[done:start], replacement
            done = max(done, end)
        return StackText(self.file, "".join([*parts, self.text[done:]]).encode(self._encoding))

    def place_of(self, node: yaml.Node) -> tuple[int, int]:
        """The line and column, both from 1."""
        start = node.start_mark.index
        line = bisect_right(self._line_starts, start)
        return line, start - self._line_starts[line - 1] + 1

    @cached_property
    def lines(self) -> list[str]:
        return self.text.split("\n")

    @cached_property
    def _line_starts(self) -> list[int]:
        return list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    def written(self, node: yaml.Node) -> str:
        return self.text[node.start_mark.index : node.end_mark.index]

    def renamed(self, entry: YamlEntry, old: str, new: str) -> list[YamlEdit] | None:
        """Changes the end of the key, and keeps its quotes."""
        offset = self.written(entry.key).rfind(old)
        start = entry.key.start_mark.index + offset
        return [YamlEdit(start, start + len(old), new)] if offset >= 0 else None

    def wrapped(self, entry: YamlEntry) -> list[YamlEdit] | None:
        """Makes the value the one item of a list. A block gets its dash in the indentation that it has."""
        value, start = entry.value, entry.value.start_mark.index
        if not self._is_plainly_written(entry):
            return None
        if _is_block(value):
            has_room = value.start_mark.column - len(_DASH) >= entry.key.start_mark.column
            return [YamlEdit(start - len(_DASH), start, _DASH)] if has_room else None
        if (
            isinstance(value, yaml.ScalarNode)
            and not value.style
            and _NOT_PLAIN_IN_A_LIST.search(value.value)
        ):
            return [YamlEdit(start, value.end_mark.index, json.dumps([value.value], ensure_ascii=False))]
        return [YamlEdit(start, start, "["), YamlEdit(value.end_mark.index, value.end_mark.index, "]")]

    def unwrapped(self, entry: YamlEntry) -> list[YamlEdit] | None:
        """Takes the one item out of a list."""
        value = entry.value
        if not (
            isinstance(value, yaml.SequenceNode) and len(value.value) == 1 and self._is_plainly_written(entry)
        ):
            return None
        item, start, end = value.value[0], value.start_mark.index, value.end_mark.index
        if _is_block(value):
            dash = self.text.rfind("-", entry.key.end_mark.index, min(start + 1, item.start_mark.index))
            return [YamlEdit(dash, dash + 1, " ")] if dash >= 0 else None
        before, after = (start, item.start_mark.index), (item.end_mark.index, end)
        is_bare_pair = isinstance(item, yaml.MappingNode) and not self.written(item).startswith("{")
        if (
            is_bare_pair
            or before[0] > before[1]
            or "#" in self.text[slice(*before)] + self.text[slice(*after)]
        ):
            return None
        return [YamlEdit(*before, ""), YamlEdit(*after, "")]

    def removed(self, entry: YamlEntry) -> list[YamlEdit] | None:
        """Drops a line that holds only the key and a plain value."""
        start = self.text.rfind("\n", 0, entry.key.start_mark.index) + 1
        end = self.text.find("\n", entry.value.end_mark.index) + 1 or len(self.text)
        around = self.text[start : entry.key.start_mark.index] + self.text[entry.value.end_mark.index : end]
        is_alone = isinstance(entry.value, yaml.ScalarNode) and not around.strip() and _is_block(entry.parent)
        has_sibling = len(entry.parent.value) > 1
        return (
            [YamlEdit(start, end, "")]
            if is_alone and has_sibling and self._is_plainly_written(entry)
            else None
        )

    def _is_plainly_written(self, entry: YamlEntry) -> bool:
        """Not an alias, and with no anchor, tag or `|`, whose meaning an edit could change."""
        start = entry.value.start_mark.index
        return start >= entry.key.end_mark.index and self.text[start : start + 1] not in "&!|>"


def read_stack(file: str) -> StackText | Unparsed:
    try:
        return StackText(file, Path(file).read_bytes())
    except OSError as error:
        return Unparsed(file, None, f"it cannot be read: {error.strerror}")
    except UnicodeDecodeError:
        return Unparsed(file, None, "it is not Unicode text; save it as UTF-8")


def composed(stack: StackText) -> yaml.Node | Unparsed | None:
    """The reason quotes nothing of the file, which may hold secrets."""
    try:
        root: yaml.Node | None = yaml.compose(stack.text, yaml.SafeLoader)
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        return Unparsed(stack.file, mark.line + 1 if mark else None, "it is not valid YAML")
    return root


def entries(node: yaml.Node | None, merging: tuple[yaml.Node, ...] = ()) -> Iterator[YamlEntry]:
    """Those of a mapping, with the ones that `<<` merges into it."""
    if not isinstance(node, yaml.MappingNode) or node in merging:
        return
    for key, value in node.value:
        if key.value == "<<":
            for merged in value.value if isinstance(value, yaml.SequenceNode) else [value]:
                yield from entries(merged, (*merging, node))
        elif isinstance(key, yaml.ScalarNode):
            yield YamlEntry(key, value, node)


def value_at(node: yaml.Node | None, key: str) -> yaml.Node | None:
    return next((entry.value for entry in entries(node) if entry.key.value == key), None)


def is_encrypted(node: yaml.Node) -> bool:
    return [entry.key.value for entry in entries(node)] == ["secure"]


def _is_block(node: yaml.Node) -> bool:
    return isinstance(node, yaml.CollectionNode) and not node.flow_style
