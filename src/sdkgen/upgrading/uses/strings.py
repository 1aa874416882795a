"""Strings that name something of a provider: type tokens, and the keys of its settings."""

from sdkgen.api.declarations import Kind, Role
from sdkgen.api.results import Effect
from sdkgen.program.strings import Token
from sdkgen.program.uses import Setting
from sdkgen.sdk import shape
from sdkgen.upgrading.uses.ledger import Ledger, Plan, UseVerdict
from sdkgen.upgrading.uses.members import outdated, renaming, successor_of
from sdkgen.upgrading.uses.shapes import Reshaped, reshaped
from sdkgen.upgrading.uses.versions import Versions
from sdkgen.upgrading.uses.wording import verdict_on, write


def check_setting(setting: Setting, versions: Versions, ledger: Ledger) -> None:
    owners = (
        (shape.PROVIDER_CLASS, Role.INPUT),
        (shape.CONFIG, Role.SETTING),
    )  # only the first has true types
    compared = ((versions.comparison.of(versions.old.absolute(name)), role) for name, role in owners)
    if setting.key is None:
        if any(owner and versions.may_break(owner, role) for owner, role in compared):
            ledger.lose(setting.site, f"the key of a setting of `{setting.namespace}` is not known")
        return
    fields = (
        versions.field_of(owner, role, setting.key, python=False, wire=True)
        for owner, role in compared
        if owner
    )
    if not (field := next(filter(None, fields), None)):
        return
    how = reshaped(*field.types)
    if field.is_current:
        ledger.keep(setting.site)
        for change in field.changes:
            if change.field == "deprecation":
                ledger.note(setting.site, verdict_on(change))
            elif change.field == "type" and how in (Reshaped.INTO_LIST, Reshaped.OUT_OF_LIST):
                ledger.note(setting.site, verdict_on(change, effect=Effect.DEPLOYS))
        return
    successor, is_certain = successor_of(field)
    advice, plan = "", None
    if successor:
        advice = write(f'"{successor.wire_name}"', is_certain)
        advice += ", which is a list" if how is Reshaped.INTO_LIST else ""
        if how is Reshaped.NOT and (edits := renaming(setting.site, setting.key, successor.wire_name)):
            plan = Plan(f"rename to `{successor.wire_name}`", is_certain, edits)
    effect = Effect.CRASHES if setting.method.startswith("require") else Effect.DEPLOYS
    ledger.report(setting.site, outdated(field, advice, effect), plan)


def check_tokens(tokens: list[Token], versions: Versions, ledger: Ledger) -> None:
    for token in tokens:
        old = versions.old_tokens.namesake(token.text)  # tags and policies have many strings of this form
        compared = old and versions.comparison.of(old.name)
        if not old or not compared or (compared.new and compared.new.token == token.text):
            continue
        if not (new := compared.new):
            rule = "resource-removed" if old.kind is Kind.RESOURCE else "function-removed"
            ledger.note(token.site, UseVerdict(rule, Effect.DEPLOYS, f"the type `{token.text}` was removed"))
            continue
        message = f"`{token.text}` is now `{new.token}`, so this string matches nothing"
        # Anywhere else the string may be the type of a resource, and a new one would change its URN.
        edits = renaming(token.site, token.text, new.token) if token.is_compared else ()
        plan = Plan(f"change to `{new.token}`", compared.certain, edits) if edits else None
        advice = write(f'"{new.token}"', compared.certain)
        ledger.report(token.site, UseVerdict("token-changed", Effect.DEPLOYS, message, advice), plan)
