"""Folds the changes in how a type is spelled, by giving each side the older of the two spellings."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.rules import FoldRule
from sdkgen.linediff.fold.sides import STRAY, FoldedText
from sdkgen.sdk.shape import INPUTS_FILE, OUTPUTS_FILE
from sdkgen.sdk.syntax import spellings
from sdkgen.sdk.syntax.spellings import BARE, BUILTINS_IMPORTS, COPY_IMPORT, PRIVATE, QUALIFIED, has_import
from sdkgen.sdk.syntax.strings import uses_module

_PREFIX_RULES = {
    (BARE, QUALIFIED): rules.QUALIFIED_BUILTINS,
    (QUALIFIED, PRIVATE): rules.PRIVATE_BUILTINS,
    (BARE, PRIVATE): rules.BARE_TO_PRIVATE,
}


class _Respelling(NamedTuple):
    """What to undo in one side's annotations."""

    prefix: bytes  # this side's, before `str`
    common_prefix: bytes  # the older of the two sides'
    prefix_rule: FoldRule | None
    optional_inside: bool
    output_twins: bool
    provider: bytes  # `'pulumi_acme.Provider'`, if only this side names it so

    @property
    def is_needed(self) -> bool:
        return bool(self.prefix_rule or self.optional_inside or self.output_twins or self.provider)

    def apply(self, annotation: bytes) -> bytes:
        """With the mark of each rule that changed it."""
        steps: list[tuple[FoldRule, bytes]] = []
        text = annotation
        if self.optional_inside:
            steps.append((rules.OPTIONAL_INSIDE_INPUT, text := spellings.with_optional_outside(text)))
        if self.output_twins:
            steps.append((rules.OUTPUTS_AS_INPUTS, text := spellings.without_output_twins(text)))
        if self.provider:
            text = text.replace(self.provider, spellings.RELATIVE_PROVIDER)
            steps.append((rules.RELATIVE_PROVIDER, text))
        if self.prefix_rule:
            text = spellings.with_prefix(text, self.prefix, self.common_prefix, flag=STRAY)
            steps.append((self.prefix_rule, text.replace(STRAY, b"")))
        for rule, result in steps:
            if result != annotation:
                text += rule.mark
            annotation = result
        return text


class _Cache(dict[bytes, bytes]):
    """Twice as fast as `functools.cache`, which wraps each key in a tuple."""

    def __init__(self, work: Callable[[bytes], bytes]) -> None:
        self._work = work

    def __missing__(self, key: bytes) -> bytes:
        value = self[key] = self._work(key)
        return value


@cache
def _respeller(respelling: _Respelling) -> Callable[[bytes], bytes]:
    """Most annotations occur many times, so each is worked out once."""
    return _Cache(respelling.apply).__getitem__


def fold_annotations(old: FoldedText, new: FoldedText, name: str, package: bytes) -> None:
    """`name` is the file's, and `package` the import name of the SDK."""
    sides = old, new
    prefixes = {side: spellings.builtins_prefix(side.content) for side in sides}
    common, newer = sorted(prefixes.values(), key=spellings.PREFIXES.index)
    prefix_rule = _PREFIX_RULES.get((common, newer))
    has_inputs, has_keywords = name != OUTPUTS_FILE, name not in (OUTPUTS_FILE, INPUTS_FILE)
    optionals = {side: spellings.optional_form(side.content) for side in sides if has_inputs}
    twins = {side: has_keywords and spellings.has_output_twins(side.content) for side in sides}
    provider, imports_itself = spellings.absolute_provider(package)
    for side, other in ((old, new), (new, old)):
        has_newer = prefixes[side] == newer or spellings.is_among_imports(side.content, newer)
        forms = optionals.get(side), optionals.get(other)
        respelling = _Respelling(
            prefix=prefixes[side],
            common_prefix=common,
            prefix_rule=prefix_rule if has_newer else None,
            optional_inside=forms == (spellings.OPTIONAL_INSIDE, spellings.OPTIONAL_OUTSIDE),
            output_twins=twins[side] and not twins[other],
            provider=provider if _only_imported_by(side, other, imports_itself) else b"",
        )
        if respelling.is_needed:
            side.mask_values()
            side.text = spellings.with_annotations(side.text, _respeller(respelling))
    # An import that the other side still needs, or lacks, is no churn.
    for side, other in ((old, new), (new, old)):
        if twins[side] and not twins[other]:
            _drop_imports_of_twins(side, other)
        if _only_imported_by(side, other, imports_itself):
            _drop_provider_imports(side, other, package)
        if _only_imported_by(side, other, BUILTINS_IMPORTS[QUALIFIED] * 2):
            side.drop(rules.QUALIFIED_BUILTINS, BUILTINS_IMPORTS[QUALIFIED])
        if prefix_rule and STRAY not in old.text and STRAY not in new.text:
            _drop_builtins_import(side, other, prefixes[side], newer, prefix_rule)


def _only_imported_by(side: FoldedText, other: FoldedText, lines: bytes) -> bool:
    return has_import(side.content, lines) and not has_import(other.content, lines)


def _drop_imports_of_twins(side: FoldedText, other: FoldedText) -> None:
    for line, name in spellings.imports_of_twins(side.content):
        if not has_import(other.content, line) and not spellings.needs_import(other.content, name):
            side.drop(rules.OUTPUTS_AS_INPUTS, line)


def _drop_provider_imports(absolute: FoldedText, relative: FoldedText, package: bytes) -> None:
    if not spellings.needs_import(relative.content, package):
        _, imports_itself = spellings.absolute_provider(package)
        absolute.drop(rules.RELATIVE_PROVIDER, imports_itself)
        if line := spellings.relative_provider_import(relative.content):
            relative.drop(rules.RELATIVE_PROVIDER, line)


def _drop_builtins_import(
    side: FoldedText, other: FoldedText, prefix: bytes, newer: bytes, rule: FoldRule
) -> None:
    if prefix and not uses_module(other.content, prefix.removesuffix(b".")):
        side.drop(rule, BUILTINS_IMPORTS[prefix])
    lost_copy = prefix != newer == PRIVATE and has_import(side.content, COPY_IMPORT)
    if lost_copy and not uses_module(other.content, b"copy"):
        side.drop(rule, COPY_IMPORT)
