"""Calls of resources, functions and classes: which input each argument is, and what a call itself meets."""

import ast

from sdkgen.api.changes import MemberChange
from sdkgen.api.declarations import Kind, Role
from sdkgen.api.generated import RETURN_VALUE
from sdkgen.api.pairing import Compared
from sdkgen.api.results import Effect
from sdkgen.codemod.edits import NameArguments
from sdkgen.program.library import RESOURCE_OPTIONS
from sdkgen.program.uses import Write
from sdkgen.program.values import (
    Arguments,
    AttributeBag,
    Entry,
    ExternalName,
    Made,
    Site,
    Table,
    is_none,
    parts_of,
    strings_in,
)
from sdkgen.sdk import shape
from sdkgen.sdk.declarations import SdkResource
from sdkgen.sdk.syntax.annotations import parse_annotation
from sdkgen.upgrading.uses.inputs import Given, Inputs
from sdkgen.upgrading.uses.ledger import BREAKING, Ledger, Plan, UseVerdict, span_of
from sdkgen.upgrading.uses.paths import check_options
from sdkgen.upgrading.uses.reads import Reads, Whole
from sdkgen.upgrading.uses.versions import Versions, own_change
from sdkgen.upgrading.uses.wording import verdict_on

_OPTIONS = "opts"
_WHOLE_ARGS = "args"
_OUTPUT_FORM = "_output"
_FIRST_OF_RESOURCE = ("resource_name", _OPTIONS)
_FIRST_OF_LOOKUP = ("resource_name", "id", _OPTIONS)


def check_call(made: Made, reads: Reads, ledger: Ledger, is_superseded: bool) -> None:
    assert made.arguments
    if not (callee := reads.callee_of(made)):
        ledger.keep_keys((made.arguments.keywords, *made.arguments.each))  # what they are for is not known
        return
    versions, compared = callee
    ledger.package = versions.old.sdk.package
    inputs = Inputs(versions, reads, ledger, made.site)
    inputs.admits_doubt = not is_superseded
    inputs.keeps_secrets = reads.keeps_secrets.get(made, True)
    _Call(made, made.arguments, versions, compared, inputs, ledger).check()


def check_write(write: Write, reads: Reads, ledger: Ledger) -> None:
    """Setting an attribute that a class no longer has raises nothing, and sends nothing."""
    whole, site = reads.meaning(write.target), write.entry.key
    if isinstance(whole, Whole) and whole.role is Role.INPUT and site:
        ledger.package = whole.versions.old.sdk.package
        if field := whole.versions.field_of(whole.compared, Role.INPUT, write.name):
            inputs = Inputs(whole.versions, reads, ledger, site)
            inputs.effect_of_lost_name = Effect.DEPLOYS
            inputs.check_entry(Given(Table(), whole.compared, Role.INPUT, site), field, write.entry)


class _Call:
    def __init__(
        self,
        made: Made,
        arguments: Arguments,
        versions: Versions,
        compared: Compared,
        inputs: Inputs,
        ledger: Ledger,
    ) -> None:
        assert compared.new
        self._site, self._arguments = made.site, arguments
        self._versions, self._inputs, self._ledger = versions, inputs, ledger
        self._compared, self._old, self._new = compared, compared.old, compared.new
        self._named = versions.named(made.callee.dotted) if isinstance(made.callee, ExternalName) else None
        self._name = self._named.symbol.name if self._named else ""
        self._is_lookup = bool(self._named and self._named.rest) and self._old.kind is Kind.RESOURCE
        self._is_resource = self._old.kind is Kind.RESOURCE and self._name not in (
            self._old.args_class,
            self._new.args_class,
        )

    def check(self) -> None:
        old, role = self._old, self._role()
        is_sent_as_written = old.forms or self._name == shape.PROVIDER_CLASS
        self._inputs.translates = self._versions.new.converts_dicts or not is_sent_as_written
        if old.forms and not self._name.endswith(_OUTPUT_FORM):
            self._inputs.keeps_secrets = False
        keywords = Table(dict(self._arguments.keywords.entries), set(self._arguments.keywords.optional))
        keywords.rest = self._arguments.keywords.rest
        before, after = self._positions()
        for name, entry in zip(before, self._arguments.positional, strict=False):
            keywords.put(name, (Entry(entry.values, entry.value),))
        self._check_positions(before, after)
        is_whole = (
            role is not Role.OUTPUT and not self._arguments.more and not self._has_args_object(keywords)
        )
        is_dict = bool(self._named and self._named.symbol.form == "typed dict")
        if self._is_resource:
            self._check_resource(keywords)
        self._inputs.check(Given(keywords, self._compared, role, self._site, is_dict, is_whole))
        self._check_result()
        for change in self._compared.changes:
            if change.field in ("annotation", "nature") and change.effect in BREAKING:
                self._ledger.note(self._site, verdict_on(change))

    def _check_result(self) -> None:
        """In upstream's SDKs, a function raises if an output of no exact type is anything but a dict."""
        if self._name not in self._old.forms or self._versions.new.converts_dicts:
            return
        for change in self._versions.member_changes(self._compared, Role.OUTPUT):
            if change.field == "type" and change.new.type == "Any" and change.new.name != RETURN_VALUE:
                verdict = verdict_on(change, "ask the provider's maintainers to mend the SDK", Effect.CRASHES)
                message = f"{verdict.message}, and the call now raises unless it is a dict"
                old = parse_annotation(change.old.type)
                found = self._versions.old.get(old.name) if old.kind == "named" else None
                if old.kind == "map" or (found and found.kind is Kind.OUTPUT_TYPE):
                    self._ledger.lose(self._site, message)
                else:
                    self._ledger.note(self._site, verdict._replace(message=message))

    def _role(self) -> Role:
        if self._old.handwritten:
            return Role.PARAMETER
        is_result = self._old.kind is Kind.FUNCTION and self._name.endswith(shape.RESULT_SUFFIX)
        if self._old.kind is Kind.OUTPUT_TYPE or is_result:
            return Role.OUTPUT
        return Role.LOOKUP if self._is_lookup else Role.INPUT

    def _has_args_object(self, keywords: Table) -> bool:
        """Whether the inputs come as one `Args` object, which is checked where it is made."""
        if not self._is_resource or self._is_lookup:
            return False
        inputs = self._old.members[Role.INPUT]
        if any(key in inputs and key != _WHOLE_ARGS for key in keywords.entries):
            return False
        given = keywords.get(_WHOLE_ARGS) if _WHOLE_ARGS not in inputs else ()
        given += self._arguments.at(1) if len(self._arguments.positional) > 1 else ()
        objects = [value for value in given if not is_none(value) and not isinstance(value, AttributeBag)]
        is_unknown = any(not isinstance(value, Made) or not value.arguments for value in objects)
        if is_unknown and self._inputs.admits_doubt and self._versions.may_break(self._compared, Role.INPUT):
            self._ledger.lose(self._site, f"the `{self._old.args_class}` that it may be given is not known")
        return bool(objects)

    def _positions(self) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """The parameters in their order, in each version."""
        if self._is_lookup:
            before, after = (
                (*_FIRST_OF_LOOKUP, *each.members[Role.LOOKUP]) for each in (self._old, self._new)
            )
        elif self._is_resource and len(self._arguments.positional) > len(_FIRST_OF_RESOURCE):
            if any(isinstance(value, Made) for value in self._arguments.at(1)):
                return (whole := ("resource_name", "args object", _OPTIONS)), whole
            sides = ((self._versions.old, self._old), (self._versions.new, self._new))
            found = [(symbol := sdk.symbol(each.name)) and symbol.declaration for sdk, each in sides]
            before, after = (
                (*_FIRST_OF_RESOURCE, *(each.keywords if isinstance(each, SdkResource) else ()))
                for each in found
            )
        elif self._is_resource:
            before = after = _FIRST_OF_RESOURCE
        else:
            last = (_OPTIONS,) if self._old.kind is Kind.FUNCTION and not self._old.handwritten else ()
            before, after = ((*each.positional, *last) for each in (self._old, self._new))
        return before, after

    def _check_positions(self, before: tuple[str, ...], after: tuple[str, ...]) -> None:
        role, given = self._role(), self._arguments.positional
        if self._arguments.more and before != after and self._inputs.admits_doubt:
            self._ledger.lose(
                self._site, f"the positional arguments of `{self._old.short_name}` are not known"
            )
        fields = [self._versions.field_of(self._compared, role, name) for name in before[: len(given)]]
        names = [
            (f.new.name if f.new else "") if f else name for f, name in zip(fields, before, strict=False)
        ]
        shifted = [at for at, name in enumerate(names) if name and after[at : at + 1] != (name,)]
        if not shifted:
            return
        plan = self._naming(before[shifted[0] : len(given)])
        for at in shifted:
            reached = after[at] if at < len(after) else ""
            is_harmless = (
                all(map(is_none, given[at].values)) and reached not in self._arguments.keywords.entries
            )
            is_refused = reached in ("", _OPTIONS, *self._arguments.keywords.entries) or names[at] == _OPTIONS
            now = f"is now `{reached}`" if reached else "is no longer taken"
            verdict = UseVerdict(
                "positional-shift",
                Effect.NONE if is_harmless and reached else Effect.CRASHES if is_refused else Effect.DEPLOYS,
                f"argument {at + 1} of `{self._old.short_name}` was `{before[at]}` and {now}",
                f"write `{names[at]}=...`",
            )
            self._ledger.report(given[at].value or self._site, verdict, plan, about=self._site)

    def _naming(self, keywords: tuple[str, ...]) -> Plan | None:
        """It gives the old names, and a rename of one is then a finding of its own."""
        node = self._site.node
        written = node.args if isinstance(node, ast.Call) else []
        places = [entry.value and entry.value.node for entry in self._arguments.positional]
        if places != written or not all(map(str.isidentifier, keywords)):
            return None
        edit = NameArguments(span_of(self._site), keywords)
        shown = ", ".join(f"`{name}`" for name in keywords)
        return Plan(f"pass {shown} by keyword", True, ((self._site.file, edit),))

    def _check_resource(self, keywords: Table) -> None:
        given = (*keywords.get(_OPTIONS), *self._arguments.at(2)) if not self._is_lookup else ()
        options = [each for each in given if isinstance(each, AttributeBag) and each.kind == RESOURCE_OPTIONS]
        for each in options:
            check_options(each.attributes, self._versions, self._compared, self._ledger)
        if self._is_lookup:
            return
        moved = own_change(self._compared, "token")
        if moved and moved.effect in BREAKING and not any(self._is_aliased(each) for each in options):
            advice = f'add `pulumi.Alias(type_="{self._old.token}")` to the `aliases` in its options'
            self._ledger.note(self._site, verdict_on(moved, advice))
        secret = {name for each in options for name, _ in _strings(each, "additional_secret_outputs")}
        for change in self._compared.changes:
            if change.effect not in BREAKING:
                continue
            if change.field == "replace_on_changes":
                self._ledger.note(self._site, verdict_on(change))
            elif change.field == "aliases":  # a stack that ran on the old version has already moved on
                self._ledger.note(self._site, verdict_on(change, effect=Effect.NONE))
            elif isinstance(change, MemberChange) and (change.field, change.role) == ("secret", Role.OUTPUT):
                name = change.new.name
                is_said = (
                    name in keywords.entries
                    and (f := self._versions.field_of(self._compared, Role.INPUT, name))
                    and f.change("secret")
                )
                if not is_said and secret.isdisjoint((name, change.new.wire_name)):
                    advice = f"add `{name}` to `additional_secret_outputs` in its options"
                    self._ledger.note(self._site, verdict_on(change, advice))

    def _is_aliased(self, options: AttributeBag) -> bool:
        aliases = tuple(parts_of(options.attributes.get("aliases")))
        types = (
            value
            for each in aliases
            if isinstance(each, AttributeBag)
            for value in each.attributes.get("type_")
        )
        return any(self._old.token in text for text, _ in strings_in((*aliases, *types)))


def _strings(options: AttributeBag, name: str) -> list[tuple[str, Site]]:
    return list(strings_in(tuple(parts_of(options.attributes.get(name)))))
