"""The paths of properties in a resource's options, such as `rules[0].maxAge` in `ignore_changes`."""

import re

from sdkgen.api.declarations import Role
from sdkgen.api.pairing import Compared
from sdkgen.api.results import Effect
from sdkgen.codemod.edits import Remove
from sdkgen.program.values import Constant, Items, Site, Table, parts_of
from sdkgen.upgrading.uses.ledger import Ledger, Plan, span_of
from sdkgen.upgrading.uses.members import outdated, renaming, successor_of
from sdkgen.upgrading.uses.shapes import Reshaped, reshaped
from sdkgen.upgrading.uses.versions import SpeltMember, Versions
from sdkgen.upgrading.uses.wording import verdict_on, write

_ROLES = {
    "ignore_changes": Role.INPUT,
    "replace_on_changes": Role.INPUT,
    "hide_diffs": Role.INPUT,
    "additional_secret_outputs": Role.OUTPUT,
}
_STEP = re.compile(r"""\[[\d*]+\]|\["(?P<quoted>[^"]*)"\]|\.?(?P<name>[^.\[]+)""")


def check_options(options: Table, versions: Versions, resource: Compared, ledger: Ledger) -> None:
    for option, role in _ROLES.items():
        for value in parts_of(options.get(option)):
            if isinstance(value, Constant):
                if isinstance(value.value, str):
                    _Path(value.value, value.site, versions, ledger).check(resource, role)
            elif not isinstance(value, Items) and versions.may_break(resource, role):
                for site in filter(None, (entry.key or entry.value for entry in options.entries[option])):
                    ledger.lose(site, f"the `{option}` of a `{resource.old.short_name}` are not known")


class _Path:
    def __init__(self, text: str, site: Site, versions: Versions, ledger: Ledger) -> None:
        self._text, self._site, self._versions, self._ledger = text, site, versions, ledger
        self._steps = list(_STEP.finditer(text))
        self._written: list[str] = []  # the path as it should now be, so far
        self._fault: SpeltMember | None = None  # the first member that it no longer reaches
        self._is_certain = True

    def check(self, resource: Compared, role: Role) -> None:
        is_alive = self._follow(resource, role)
        site, field = self._site, self._fault
        if field is None:
            self._ledger.keep(site)
            return
        if is_alive:
            new = "".join(self._written) + "".join(step[0] for step in self._steps)
            edits = renaming(site, self._text, new)
            advice = write(f'"{new}"', self._is_certain)
            plan = Plan(f"change the path to `{new}`", self._is_certain, edits) if edits else None
        else:
            advice = "delete the path"
            plan = Plan(advice, False, ((site.file, Remove(span_of(site))),))
        retyped = field.change("type") if field.is_current else None
        verdict = (
            verdict_on(retyped, advice, Effect.DEPLOYS)
            if retyped
            else outdated(field, advice, Effect.DEPLOYS)
        )
        self._ledger.report(
            site, verdict._replace(message=f"{verdict.message}, so the path matches nothing"), plan
        )

    def _follow(self, owner: Compared | None, role: Role) -> bool:
        """Uses up the steps that it understands. False if they lead to a member that is gone."""
        is_translated = len(self._steps) == 1  # the runtime respells only a whole path
        while self._steps and owner:
            step = self._steps[0]
            name = step["name"] or step["quoted"] or ""
            if not (field := self._versions.field_of(owner, role, name, python=is_translated, wire=True)):
                break
            successor, is_certain = successor_of(field)
            if not field.is_current:
                self._fault = self._fault or field
                self._is_certain &= is_certain
            if successor is None:
                return False
            new_name = name if field.is_current else field.respelled(successor, prefers_wire=True)
            self._written.append(self._steps.pop(0)[0].replace(name, new_name))
            self._pass_items(field)
            classes = self._versions.classes_of(field) if self._steps else []
            owner = classes[0] if len(classes) == 1 else None
        return True

    def _pass_items(self, field: SpeltMember) -> None:
        old, new = field.types
        how = reshaped(old, new)
        is_indexed = bool(self._steps) and self._steps[0].lastgroup is None
        if how is Reshaped.INTO_LIST and self._steps and not is_indexed:
            self._written.append("[0]")
            self._fault = self._fault or field
        elif how is Reshaped.OUT_OF_LIST and is_indexed:
            self._is_certain &= self._steps.pop(0)[0] in ("[0]", "[*]")
            self._fault = self._fault or field
        else:
            while self._steps and new.kind in ("list", "map"):
                self._written.append(self._steps.pop(0)[0])
                new = new.items[0]
