"""Changes the values of a TOML file, and keeps its layout and comments."""

import re
from collections import Counter
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import Array, String

from sdkgen.output.record import as_written
from sdkgen.output.toml_values import Key, TomlValues, read_values
from sdkgen.support.line_ends import has_windows_lines

_STRING_OR_COMMENT = re.compile(
    r'"""(?:[^\\]|\\[\s\S])*?"{3,5}|'
    r"'''[\s\S]*?'{3,5}|"
    r'"(?:[^"\\]|\\.)*"|'
    r"'[^']*'|(?P<comment>[ \t]*#.*)"
)
_TABLE_FOLLOWS = re.compile(r"\n\s*\[")
_BARE_TOOL_TABLE = re.compile(r"^\[tool\]\n(?=\s*\[tool\.(?!setuptools))", re.MULTILINE)


def with_values(present: bytes, values: TomlValues) -> bytes:
    """The file with exactly `values`. Raises ValueError if its tables have no place for them."""
    text, found = as_written(present).decode(), read_values(present)
    try:
        document = tomlkit.parse(_without_headings(text))
        for key, value in values.items():
            if key not in found or found[key] != value:
                _set(document, key, value)
        for key in found.keys() - values.keys():
            _remove(document, key)
    except (TOMLKitError, TypeError, AttributeError) as error:
        raise ValueError(error) from None
    edited = _with_comments_of(text, _BARE_TOOL_TABLE.sub("", tomlkit.dumps(document)))
    content = edited.lstrip("\n").encode()
    if read_values(content) != values:
        raise ValueError("its tables have no place for the generated keys")
    return content.replace(b"\n", b"\r\n") if has_windows_lines(present) else content


def _set(table: Any, key: Key, value: Any) -> None:
    name, rest = key[0], key[1:]
    if rest and name in table:
        _set(table[name], rest, value)
        return
    for inner in reversed(rest):
        value = {inner: value}
    present = table.get(name)
    if isinstance(present, dict) and isinstance(value, dict) and present.keys() == value.keys():
        present.update(value)
    elif isinstance(present, dict) == isinstance(value, dict) and name in table:
        table[name] = value
    else:
        table.pop(name, None)  # a table and a plain value belong in different places
        item = tomlkit.item(value)
        siblings = (other for other in table.values() if isinstance(other, String | Array))
        if not isinstance(value, dict):
            item.trivia.indent = next((other.trivia.indent for other in siblings), "")
        table[name] = item


def _remove(table: Any, key: Key) -> None:
    """Also each table that this leaves empty."""
    name, rest = key[0], key[1:]
    if rest:
        _remove(table[name], rest)
    if name in table and not (rest and table[name]):
        del table[name]


def _without_headings(text: str) -> str:
    """tomlkit counts a comment above a table to the table before, and would add keys below it."""
    for match in reversed(_comments(text)):
        if _starts_line(match) and _TABLE_FOLLOWS.match(text, match.end()):
            text = text[: match.start()] + text[match.end() + 1 :]
    return text


def _with_comments_of(old: str, new: str) -> str:
    """Puts back each comment that `new` lacks, before the line that followed it."""
    surviving = Counter(match[0].strip() for match in _comments(new))
    lines = new.removesuffix("\n").split("\n")
    for match in _comments(old):
        surviving[match[0].strip()] -= 1
        if surviving[match[0].strip()] < 0:
            following = (line for line in old[match.end() :].split("\n") if line and lines.count(line) == 1)
            anchor = next(following, None)
            lines.insert(len(lines) if anchor is None else lines.index(anchor), match[0])
    return "\n".join(lines) + "\n"


def _comments(text: str) -> list[re.Match[str]]:
    return [match for match in _STRING_OR_COMMENT.finditer(text) if match["comment"]]


def _starts_line(match: re.Match[str]) -> bool:
    return match.start() == 0 or match.string[match.start() - 1] == "\n"
