"""The verdict on a name that the new version does not know, and the edit that renames it."""

import ast

from sdkgen.api.changes import REMOVED
from sdkgen.api.declarations import Member
from sdkgen.api.results import Effect
from sdkgen.codemod.edits import Replace
from sdkgen.program.values import Site
from sdkgen.upgrading.uses.ledger import Edits, UseVerdict, name_span, text_at
from sdkgen.upgrading.uses.versions import SpeltMember
from sdkgen.upgrading.uses.wording import successor_name, verdict_on


def successor_of(field: SpeltMember) -> tuple[Member | None, bool]:
    """The member to use instead, and whether that is certain."""
    change = field.change(REMOVED, "name")
    if field.new or not change or not field.owner.new:
        return field.new, field.owner.certain and (not change or change.certain)
    # One that was there before only has a deprecation's word for it.
    return field.owner.new.members[field.role].get(successor_name(change)), False


def outdated(field: SpeltMember, advice: str, effect: Effect) -> UseVerdict:
    if change := field.change(REMOVED, "name", "wire_name"):
        return verdict_on(change, advice, effect)
    message = f"`{field.owner.old.short_name}` no longer has `{field.spelling}`"
    return UseVerdict("property-renamed", effect, message, advice)


def renaming(site: Site, old: str, new: str) -> Edits:
    """Of a keyword, an attribute or the text in a string. Empty if that is not written out there."""
    span = name_span(site)
    written = text_at(site.file, span)
    if isinstance(site.node, ast.Constant):
        head, found, tail = written.rpartition(old)
        is_plain = found and site.node.value == old and tail and not tail.strip("'\"")
        return ((site.file, Replace(span, head + new + tail)),) if is_plain else ()
    return ((site.file, Replace(span, new)),) if written == old else ()
