"""Folds the lines that a generator added to, dropped from or moved within every module."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sdkgen.linediff.fold import rules
from sdkgen.linediff.fold.rules import FoldRule
from sdkgen.linediff.fold.sides import FoldedText, dropped
from sdkgen.sdk.syntax import blocks
from sdkgen.sdk.syntax.blocks import Stretch, TokenForm
from sdkgen.sdk.syntax.spellings import has_import
from sdkgen.sdk.syntax.strings import uses_module
from sdkgen.sdk.utilities import HEADER
from sdkgen.support.search import contains


def fold_tool_name(old: FoldedText, new: FoldedText) -> None:
    if (before := HEADER.match(old.text)) and (after := HEADER.match(new.text)):
        new.replace_group(rules.TOOL_NAME, after, before[1])


def fold_dict_guards(side: FoldedText, other: FoldedText) -> None:
    if not contains(side.text, b"\n" + blocks.GUARD_DEFINITION) or contains(other.text, blocks.GUARD_NAME):
        return
    rule = rules.UNGUARDED_DICTS

    def unguarded(match: re.Match[bytes]) -> bytes:
        first, rest = match["indented"].removeprefix(blocks.INDENT), b"\n" + rule.mark
        dedented = rule.mark + first.replace(b"\n" + blocks.INDENT, rest)
        return b"\n" + dropped(rule, match["opening"]) + dedented + dropped(rule, match["closing"])

    side.mask_values()
    side.text = blocks.GUARDED_DICT.sub(unguarded, side.text)
    side.drop(rule, blocks.GUARD_DEFINITION)


def fold_type_tokens(side: FoldedText, other: FoldedText) -> None:
    """A token folds only if the other side already had it: as the resource's type, or as the enum's name."""
    _drop_tokens(side, other, rules.PULUMI_TYPE_ATTRIBUTE, blocks.TOKEN_ATTRIBUTE, of_enums=False)
    of_enums = blocks.is_enum_module(side.content)
    had_decorators = _drop_tokens(side, other, rules.TYPE_TOKENS, blocks.TOKEN_DECORATOR, of_enums)
    was_imported_for_them = (
        of_enums and had_decorators and not has_import(other.content, blocks.PULUMI_IMPORT)
    )
    if was_imported_for_them and not uses_module(other.content, b"pulumi"):
        side.drop(rules.TYPE_TOKENS, blocks.PULUMI_IMPORT)


def _drop_tokens(
    side: FoldedText, other: FoldedText, rule: FoldRule, form: TokenForm, of_enums: bool
) -> bool:
    """Says whether only `side` has this form."""
    if not contains(side.content, form.sign) or contains(other.content, form.sign):
        return False

    def without_token(match: re.Match[bytes]) -> bytes:
        owner, token = match["owner"], match["token"]
        names_enum = of_enums and token.lower().endswith(b":" + owner.lower())
        is_known = names_enum or blocks.registers(other.content, owner, token)
        return match["lead"] + dropped(rule, match["lines"]) if is_known else match[0]

    side.mask_values()
    side.text = form.pattern.sub(without_token, side.text)
    return True


def fold_class_order(old: FoldedText, new: FoldedText) -> None:
    """Input classes name each other only in quotes, so their order matters only to other statements."""
    olds, news = blocks.exported_names(old.text), blocks.exported_names(new.text)
    is_shared = set(olds).intersection(news).__contains__
    if list(filter(is_shared, olds)) == list(filter(is_shared, news)):
        return
    if _follow(old, rules.TOKEN_ORDER, blocks.export_lines(old.text), blocks.export_lines(new.text)):
        classes = blocks.input_classes(old.text)
        if classes and all(map(old.is_in_value, blocks.other_statements(old.text, classes[0].start))):
            _follow(old, rules.TOKEN_ORDER, classes, blocks.input_classes(new.text))


def fold_accessor_order(old: FoldedText, new: FoldedText) -> None:
    """While decorators said `@property`, a property of that name had to come last."""
    has_getters = blocks.has_getter_named_property(old.text) and blocks.has_getter_named_property(new.text)
    if has_getters and blocks.has_private_decorators(old.text) != blocks.has_private_decorators(new.text):
        for owner, accessors in blocks.accessors(new.text).items():
            if any(accessor.key == b"property" for accessor in accessors):
                _follow(old, rules.PRIVATE_BUILTINS, blocks.accessors(old.text).get(owner, []), accessors)


def _follow(side: FoldedText, rule: FoldRule, own: Sequence[Stretch], models: Sequence[Stretch]) -> bool:
    """Puts the blocks that both sides have in the order of `models`. Says whether any moved."""
    rank = {model.key: index for index, model in enumerate(models)}
    slots = [block for block in own if block.key in rank]
    ordered = sorted(slots, key=lambda block: rank[block.key])
    overlap = any(first.end > second.start for first, second in pairwise(slots))
    if ordered == slots or overlap or not side.text.endswith(b"\n"):
        return False
    if any(side.is_in_value(slot.start) or side.is_in_value(slot.end) for slot in slots):
        return False
    ranges, position = [], 0
    for slot, block in zip(slots, ordered, strict=True):
        ranges += [(position, slot.start), (block.start, block.end)]
        position = slot.end
        side.counted[rule] += side.text.count(b"\n", block.start, block.end) if block != slot else 0
    side.rearrange([*ranges, (position, len(side.text))])
    return True
