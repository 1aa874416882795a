"""Reads YAML without guessing at types: `on`, `no` and `1.10` stay text unless the schema wants otherwise.

The document is built from the parser's events, so that limits apply before anything large exists.
"""

from json import detect_encoding
from typing import Any

import yaml
from yaml.events import (
    AliasEvent,
    DocumentStartEvent,
    MappingEndEvent,
    MappingStartEvent,
    ScalarEvent,
    SequenceEndEvent,
)

from sdkgen.schema.excerpts import excerpt
from sdkgen.schema.json_reading import repeated_key
from sdkgen.schema.limits import MAX_ALIAS_CHARACTERS, MAX_ALIAS_VALUES, MAX_DEPTH, too_deep
from sdkgen.schema.metaschema import keys_that_take
from sdkgen.schema.values import BOOLEAN_WORDS, other_meaning, unquoted_key
from sdkgen.support.errors import InvalidSchemaError, Problem, SdkgenError

_Parser = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
_NULLS = frozenset({"", "~", "null", "Null", "NULL"})
_STRING_TAGS = ("!", "tag:yaml.org,2002:str")
_MERGE = "<<"
# Here `secret: no` is a name and a word.
_NAMES_TO_TEXT = (["language", "python", "modulenameoverrides"], ["language", "python", "requires"])


def parse_yaml(data: bytes, origin: str) -> Any:
    try:
        return _Builder(_Parser(data), origin).document()
    except yaml.MarkedYAMLError as error:
        if "nesting depth" in str(error.problem):  # libyaml reads ahead, and meets its own limit first
            raise too_deep(_where(origin, error.problem_mark)) from None
        message = " ".join(filter(None, ["not valid YAML:", error.problem, error.context]))
        mark = error.problem_mark
        text = data.decode(detect_encoding(data), "replace")
        hint = excerpt(text, mark.line + 1, mark.column + 1) if mark else ""
        raise InvalidSchemaError(Problem(message, _where(origin, mark), hint)) from None
    except yaml.reader.ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        problem = Problem(f"not valid YAML: {error.reason}", f"{origin}:{line}", "save it as UTF-8 text")
        raise InvalidSchemaError(problem) from None


def _where(origin: str, mark: Any) -> str:
    return f"{origin}:{mark.line + 1}:{mark.column + 1}" if mark else origin


def _is_text(scalar: ScalarEvent) -> bool:
    return bool(scalar.style) or scalar.tag in _STRING_TAGS


class _Builder:
    def __init__(self, parser: Any, origin: str) -> None:
        self._next = parser.get_event
        self._origin = origin
        self._value_keys = keys_that_take("number")
        self._boolean_keys = keys_that_take("boolean") - self._value_keys
        # An anchor's event or built collection, and the values, characters and levels that it stands for.
        self._anchors: dict[str | None, tuple[Any, int, int, int]] = {}
        self._open_keys: list[str] = []  # case-folded, outermost first
        self._values = self._characters = self._deepest = 0
        self._aliased_values = self._aliased_characters = 0

    def document(self) -> Any:
        documents: list[Any] = []
        while (event := self._next()) is not None:
            if type(event) is DocumentStartEvent and (found := self._node(self._next(), "", 0)) is not None:
                if documents:
                    raise self._invalid(event, "the file holds more than one YAML document")
                documents.append(found)
        return documents[0] if documents else None

    def _node(self, event: Any, key: str | None, depth: int) -> Any:
        """The value that starts at `event`. `key` is its key, case-folded; None in a list or as a key."""
        kind = type(event)
        if kind is AliasEvent:
            target = self._follow(event, depth)
            return self._scalar(target, key) if type(target) is ScalarEvent else target
        self._values += 1
        if kind is ScalarEvent:
            self._characters += len(event.value)
            if event.anchor:
                self._anchors[event.anchor] = event, 1, len(event.value), 0
            return self._scalar(event, key)
        if depth >= MAX_DEPTH:
            raise too_deep(_where(self._origin, event.start_mark))
        values, characters, deepest = self._values, self._characters, self._deepest
        self._deepest = depth + 1
        built = self._mapping(depth + 1) if kind is MappingStartEvent else self._sequence(depth + 1)
        if event.anchor:
            sizes = self._values - values + 1, self._characters - characters, self._deepest - depth
            self._anchors[event.anchor] = built, *sizes
        self._deepest = max(deepest, self._deepest)
        return built

    def _scalar(self, event: ScalarEvent, key: str | None) -> Any:
        text = event.value
        if key is None or _is_text(event):
            return text
        if text in _NULLS:
            return None
        if key in self._boolean_keys:
            return BOOLEAN_WORDS.get(text.lower(), text)
        return text

    def _is_ambiguous(self, event: Any) -> bool:
        """Whether only the declared type can say what a value means."""
        scalar = self._anchors[event.anchor][0] if type(event) is AliasEvent else event
        return (
            type(scalar) is ScalarEvent and not _is_text(scalar) and other_meaning(scalar.value) is not None
        )

    def _sequence(self, depth: int) -> list[Any]:
        items = []
        while type(event := self._next()) is not SequenceEndEvent:
            items.append(self._node(event, None, depth))
        return items

    def _mapping(self, depth: int) -> dict[str, Any]:
        built: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        holds_names = self._open_keys in _NAMES_TO_TEXT
        while type(event := self._next()) is not MappingEndEvent:
            key = self._node(event, None, depth)
            if not isinstance(key, str):
                raise self._invalid(event, "a key must be text, not a list or mapping")
            if key in built:
                raise InvalidSchemaError(repeated_key(key, _where(self._origin, event.start_mark)))
            folded = "" if holds_names else key.casefold()
            self._open_keys.append(folded)
            value = self._node(value_event := self._next(), folded, depth)
            self._open_keys.pop()
            if folded in self._value_keys and self._is_ambiguous(value_event):
                built[unquoted_key(folded)] = value
            if key != _MERGE or getattr(event, "style", None):
                built[key] = value
                continue
            for source in reversed(value if isinstance(value, list) else [value]):
                if not isinstance(source, dict):
                    raise self._invalid(event, "only mappings can be merged with '<<'")
                merged.update(source)
        return merged | built if merged else built

    def _follow(self, event: AliasEvent, depth: int) -> Any:
        if event.anchor not in self._anchors:
            raise self._invalid(event, f"the alias *{event.anchor} names no anchor that ends before it")
        target, values, characters, levels = self._anchors[event.anchor]
        self._values += values
        self._characters += characters
        self._aliased_values += values
        self._aliased_characters += characters
        self._deepest = max(self._deepest, depth + levels)
        if self._deepest > MAX_DEPTH:
            raise too_deep(_where(self._origin, event.start_mark))
        if self._aliased_values > MAX_ALIAS_VALUES or self._aliased_characters > MAX_ALIAS_CHARACTERS:
            limit = f"{MAX_ALIAS_VALUES:,} values or {MAX_ALIAS_CHARACTERS >> 20} MiB of text"
            message = f"YAML aliases expand past the limit of {limit}"
            raise SdkgenError(Problem(message, _where(self._origin, event.start_mark)))
        return target

    def _invalid(self, event: Any, message: str) -> InvalidSchemaError:
        return InvalidSchemaError(Problem(message, _where(self._origin, event.start_mark)))
