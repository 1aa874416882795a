"""Folds the changes in how a type is spelled."""

import re
from collections.abc import Callable
from functools import cache, partial
from typing import NamedTuple

from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.rules import Rule
from sdkgen.linediff.fold.sides import STRAY, Side
from sdkgen.sdk.syntax.strings import uses_module
from sdkgen.support.search import contains, find

_BARE, _QUALIFIED, _PRIVATE = b"", b"builtins.", b"_builtins."
_IMPORTS = {_QUALIFIED: b"import builtins\n", _PRIVATE: b"import builtins as _builtins\n"}
_HEAD_BYTES = 4000

# Only here does a generator spell a type. A default, a wire name or a description is never touched.
_ANNOTATION = re.compile(
    (
        rb"(\n *+(?::param |@(?=_)|def NAME\((?:self\) -> |self, value: |NAME: )|NAME: |class NAME\())"
        rb"(DOTTED(?>(?:'[^'\n]*+'|, (?!NAME:))DOTTED)*+)(?=[,:)\n]| = | NAME:)"
    )
    .replace(b"NAME", rb"[A-Za-z0-9_\x80-\xff]++")
    .replace(b"DOTTED", rb"[A-Za-z0-9_.\[\]]*+")
)
_IMPORT_COPY = b"import copy\n"
_BUILTIN = re.compile(rb"'[^']*'|(?<![\w.])(_?builtins\.)(str|int|float|bool|property)\b")
_OPTIONAL_ITEM = re.compile(rb"NotRequired\[pulumi\.Input\[Optional\[(.*)\]")
_OUTPUT_TWIN = re.compile(
    rb"(Union\['(?:_root_inputs\.()|((?:\w+\.)*))(\w+?)(?:Args)?', '[\w.]+Dict')"
    rb", '(?(2)_root_|\3)outputs\.\4(?:Result)?'\]"
)
_TWINS = b"Dict', '"
_OPTIONAL_INSIDE, _OPTIONAL_OUTSIDE = b"pulumi.Input[Optional[", b"Optional[pulumi.Input["
_OUTPUTS_IMPORT = re.compile(
    rb"\nfrom \.+ import (?:outputs as (?=_root_outputs$)|(\w+) as (?=_\1$)|(?=outputs$))(\w+)$", re.MULTILINE
)
_RELATIVE_PROVIDER = re.compile(rb"\n(from \.+provider import Provider\n)")


class _Respelling(NamedTuple):
    """What to undo in one side's annotations."""

    prefix: bytes  # this side's, before `str`
    common_prefix: bytes  # the older of the two sides'
    prefix_rule: Rule | None
    optional_inside: bool
    output_twins: bool
    provider: bytes  # `'pulumi_acme.Provider'`, if only this side names it so


class _Cache(dict[bytes, bytes]):
    """Twice as fast as `functools.cache`, which wraps each key in a tuple."""

    def __init__(self, work: Callable[[bytes], bytes]) -> None:
        self._work = work

    def __missing__(self, key: bytes) -> bytes:
        value = self[key] = self._work(key)
        return value


def fold_annotations(old: Side, new: Side, name: str, package: str) -> None:
    """`name` is the file's, and `package` the import name of the SDK."""
    prefixes = _prefix(old), _prefix(new)
    common, newer = sorted(prefixes, key=len)
    prefix_rule = _prefix_rule(common, newer)
    has_inputs, has_keywords = name != "outputs.py", name not in ("outputs.py", "_inputs.py")
    optionals = [has_inputs and _optional_form(side) for side in (old, new)]
    twins = [has_keywords and contains(side.text, _TWINS) for side in (old, new)]
    imports_itself = f"\nimport {package}\n".encode()
    respellings = []
    for this, (side, other) in enumerate(((old, new), (new, old))):
        absolute = _in_head(side, imports_itself) and not _in_head(other, imports_itself)
        respelling = _Respelling(
            prefix=prefixes[this],
            common_prefix=common,
            prefix_rule=prefix_rule if prefixes[this] == newer or _in_head(side, newer) else None,
            optional_inside=(optionals[this], optionals[1 - this]) == (_OPTIONAL_INSIDE, _OPTIONAL_OUTSIDE),
            output_twins=twins[this] and not twins[1 - this],
            provider=f"'{package}.Provider'".encode() if absolute else b"",
        )
        if any(respelling[2:]):
            _respell(side, respelling)
        respellings.append((side, other, respelling))
    for side, other, respelling in respellings:
        if respelling.output_twins:
            _drop_output_imports(side, other)
        if respelling.provider and not _needs_import(other, package.encode()):
            side.drop(rules.RELATIVE_PROVIDER, imports_itself[1:])
            if relative := _RELATIVE_PROVIDER.search(other.content, 0, _HEAD_BYTES):
                other.drop(rules.RELATIVE_PROVIDER, relative[1])
    _drop_imports(old, new, prefixes, prefix_rule)


def _optional_form(side: Side) -> bytes:
    """The one that comes first."""
    places = [(find(side.text, b": " + form), form) for form in (_OPTIONAL_INSIDE, _OPTIONAL_OUTSIDE)]
    return min(((place, form) for place, form in places if place >= 0), default=(0, b""))[1]


def _drop_output_imports(side: Side, other: Side) -> None:
    for match in _OUTPUTS_IMPORT.finditer(side.content, 0, _HEAD_BYTES):
        line = match[0] + b"\n"
        is_for_twins = not _in_head(other, line) and contains(side.content, b"%b%b." % (_TWINS, match[2]))
        if is_for_twins and not _needs_import(other, match[2]):
            side.drop(rules.OUTPUTS_AS_INPUTS, line[1:])


def _needs_import(side: Side, name: bytes) -> bool:
    """For its code, or for a quoted type."""
    quoted = rb"(?:\[|, |: |-> )'%b\.\w" % re.escape(name)
    is_quoted = contains(side.content, b"'%b." % name) and re.search(quoted, side.content)
    return bool(is_quoted) or uses_module(side.content, name)


def _prefix(side: Side) -> bytes:
    head = b"\n" + side.content[:_HEAD_BYTES]
    return next(
        (prefix for prefix in (_PRIVATE, _QUALIFIED) if contains(head, b"\n" + _IMPORTS[prefix])), _BARE
    )


def _prefix_rule(older: bytes, newer: bytes) -> Rule | None:
    if older == newer:
        return None
    if newer == _QUALIFIED:
        return rules.QUALIFIED_BUILTINS
    return rules.PRIVATE_BUILTINS if older == _QUALIFIED else rules.BARE_TO_PRIVATE


def _in_head(side: Side, lines: bytes) -> bool:
    return find(side.content, lines, 0, _HEAD_BYTES) >= 0


def _respell(side: Side, respelling: _Respelling) -> None:
    side.mask_values()
    parts = _ANNOTATION.split(side.text)
    parts[2::3] = map(_respeller(respelling), parts[2::3])
    side.text = b"".join(parts)
    possible = (
        respelling.prefix_rule,
        respelling.optional_inside and rules.OPTIONAL_INSIDE_INPUT,
        respelling.output_twins and rules.OUTPUTS_AS_INPUTS,
        respelling.provider and rules.RELATIVE_PROVIDER,
    )
    side.rules.update(rule for rule in possible if isinstance(rule, Rule))


@cache
def _respeller(respelling: _Respelling) -> Callable[[bytes], bytes]:
    """Most annotations occur many times, so each is worked out once."""

    def common_builtin(match: re.Match[bytes]) -> bytes:
        if not match[1]:
            return match[0]
        if match[1] != respelling.prefix:
            return match[0] + STRAY
        return match[2] if match[2] == b"property" else respelling.common_prefix + match[2]

    # Each step has a word without which it changes nothing.
    steps: list[tuple[Rule, bytes, Callable[[bytes], bytes]]] = []
    if respelling.optional_inside:
        steps.append((rules.OPTIONAL_INSIDE_INPUT, _OPTIONAL_INSIDE, _optional_outside))
    if respelling.output_twins:
        steps.append(
            (rules.OUTPUTS_AS_INPUTS, _TWINS, partial(_OUTPUT_TWIN.sub, lambda twin: twin[1] + b"]"))
        )
    if provider := respelling.provider:
        steps.append((rules.RELATIVE_PROVIDER, provider, lambda text: text.replace(provider, b"'Provider'")))
    if respelling.prefix_rule:
        steps.append((respelling.prefix_rule, _QUALIFIED, partial(_BUILTIN.sub, common_builtin)))

    def respell(annotation: bytes) -> bytes:
        marks = b""
        for rule, word, step in steps:
            if contains(annotation, word):
                before, annotation = annotation, step(annotation)
                if annotation.replace(STRAY, b"") != before:
                    marks += rule.mark
        return annotation + marks

    return _Cache(respell).__getitem__


def _optional_outside(annotation: bytes) -> bytes:
    if annotation.startswith(_OPTIONAL_INSIDE):
        return _OPTIONAL_OUTSIDE + annotation.removeprefix(_OPTIONAL_INSIDE)
    item = _OPTIONAL_ITEM.fullmatch(annotation)
    return b"NotRequired[pulumi.Input[" + item[1] if item else annotation


def _drop_imports(old: Side, new: Side, prefixes: tuple[bytes, bytes], rule: Rule | None) -> None:
    doubled = _IMPORTS[_QUALIFIED] * 2
    for side, other in ((old, new), (new, old)):
        if _in_head(side, doubled) and not _in_head(other, doubled):
            side.drop(rules.QUALIFIED_BUILTINS, _IMPORTS[_QUALIFIED])
    # An import that the file still needs, or lacks, is no churn.
    if rule is None or STRAY in old.text or STRAY in new.text:
        return
    for side, other, prefix in zip((old, new), (new, old), prefixes, strict=True):
        if prefix and not uses_module(other.content, prefix[:-1]):
            side.drop(rule, _IMPORTS[prefix])
        lost_copy = _PRIVATE in prefixes and prefix != _PRIVATE and _in_head(side, _IMPORT_COPY)
        if lost_copy and not uses_module(other.content, b"copy"):
            side.drop(rule, _IMPORT_COPY)
