"""Holds the resources in a `pulumi stack export` against the changes of their SDKs.

A finding names a resource and its type. Nothing else of the state is ever shown, in an error neither.
"""

import json
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from sdkgen.api.changes import ADDED, MemberChange
from sdkgen.api.declarations import Kind, Role, literal
from sdkgen.api.pairing import Compared, Comparison
from sdkgen.api.results import Effect, Severity
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.text_files import read_text
from sdkgen.upgrading.providers import PROVIDER_TOKENS, Tokens, provider_name
from sdkgen.upgrading.results import Analysis, Unfollowed, UseFinding, in_order

_STDIN = "-"
_EXPORT_HINT = "write it with `pulumi stack export --file state.json`"
_PREVIEW = "only `pulumi preview` can tell an update from a replacement"
_URN = re.compile(r'"urn"\s*:\s*("(?:[^"\\]|\\.)*")')
_SIGNATURE_KEY = "4dabf18193072939515e22adb298388d"  # marks a secret, an asset or a reference


class StateResource(NamedTuple):
    name: str
    token: str
    inputs: Any
    line: int
    column: int


class State(NamedTuple):
    file: str
    resources: list[StateResource]

    @property
    def providers(self) -> set[str]:
        return {_provider(resource.token) for resource in self.resources}


def read_state(path: str) -> State:
    """`-` is standard input. A backend's own checkpoint file does as well as an export."""
    file = "<stdin>" if path == _STDIN else path
    text = sys.stdin.buffer.read().decode("utf-8-sig", "replace") if path == _STDIN else read_text(path)
    try:
        document = json.loads(text)
        deployment = (
            document["deployment"] if "deployment" in document else document["checkpoint"].get("latest")
        )
        places = dict(reversed(list(_places(text))))
        resources = [
            StateResource(
                each["urn"].split("::", 3)[3],
                each["type"].strip(),
                each.get("inputs") or {},
                *places[each["urn"]],
            )
            for each in (deployment or {}).get("resources") or ()
            if not (each.get("delete") or each.get("external"))
        ]
    except json.JSONDecodeError as error:
        raise SdkgenError(Problem("not valid JSON", f"{file}:{error.lineno}", _EXPORT_HINT)) from None
    except (LookupError, TypeError, AttributeError, ValueError, RecursionError):
        raise SdkgenError(Problem("not the state of a Pulumi stack", file, _EXPORT_HINT)) from None
    return State(file, resources)


def _places(text: str) -> Iterator[tuple[str, tuple[int, int]]]:
    """Each URN with its line and column. A resource comes before those that refer to it."""
    line, line_start, previous = 1, 0, 0
    for found in _URN.finditer(text):
        line += text.count("\n", previous, found.start())
        line_start = text.rfind("\n", previous, found.start()) + 1 or line_start
        previous = found.start()
        yield json.loads(found[1]), (line, found.start() - line_start + 1)


def find_in_state(state: State, upgrades: Sequence[Comparison]) -> Analysis:
    findings, unfollowed = [], []
    by_token: dict[str, list[StateResource]] = {}
    for resource in state.resources:
        # The engine makes a default provider from the stack's settings, and not through the SDK.
        if not (
            resource.token.startswith(PROVIDER_TOKENS) and re.fullmatch(r"default(?:_.*)?", resource.name)
        ):
            by_token.setdefault(resource.token, []).append(resource)
    for upgrade in upgrades:
        name, tokens = provider_name(upgrade.old), (Tokens(upgrade.old), Tokens(upgrade.new))
        for token in (token for token in by_token if _provider(token) == name):
            found = list(_check_type(token, by_token[token], upgrade, tokens, state.file))
            findings += [each for each in found if isinstance(each, UseFinding)]
            unfollowed += [each for each in found if isinstance(each, Unfollowed)]
    return Analysis(in_order(findings), tuple(sorted(unfollowed)))


def _check_type(
    token: str, resources: list[StateResource], upgrade: Comparison, tokens: tuple[Tokens, Tokens], file: str
) -> Iterator[UseFinding | Unfollowed]:
    def finding(resource: StateResource, rule: str, what: str, advice: str) -> UseFinding:
        return UseFinding(
            file=file,
            line=resource.line,
            column=resource.column,
            end_column=resource.column,
            source_line="",
            rule=rule,
            severity=Severity.BREAKING,
            effect=Effect.DEPLOYS,
            message=f"`{resource.name}` (`{token}`): {what}",
            advice=advice,
            package=upgrade.old.sdk.package,
        )

    before, after = tokens
    old = before.resource(token) or next(iter(upgrade.old.with_alias(token)), None)
    compared = upgrade.of(old.name) if old else None
    new = compared.new if compared else None
    is_kept = bool(new and token in (new.token, *new.aliases)) or bool(
        after.resource(token) or upgrade.new.with_alias(token)
    )
    for resource in resources:
        if not (old or is_kept):
            yield Unfollowed(
                file, resource.line, f"neither version has the type `{token}` of `{resource.name}`"
            )
        elif old and not is_kept:
            rule = "alias-removed" if old.token != token else "token-changed" if new else "resource-removed"
            advice = (
                f"give its `{new.name}` the option `aliases=[pulumi.Alias(type_={token!r})]`, or import it"
                if new
                else "remove it before the upgrade, or drop it from the state with `pulumi state delete`"
            )
            yield finding(resource, rule, "its type vanishes without an alias", f"{advice}; {_PREVIEW}")
        elif compared and new:
            touched = dict.fromkeys(_changed_defaults(resource.inputs, compared, upgrade, ""))
            yield from (finding(resource, rule, what, _PREVIEW) for rule, what in touched)


def _changed_defaults(
    inputs: Any, owner: Compared, upgrade: Comparison, path: str
) -> Iterator[tuple[str, str]]:
    """The rule and the words for each. The state does not say whether the program gave a value itself."""
    if not isinstance(inputs, dict):
        return
    for change in owner.changes:
        if isinstance(change, MemberChange) and change.role is Role.INPUT and _touches(change, inputs):
            name = path + (change.new.wire_name or change.new.name)
            if change.new.value or change.old.value:
                yield change.rule, f"the SDK sends another fixed value for `{name}`"
            else:
                yield change.rule, f"the default of `{name}` changes, which counts unless the program sets it"
    for member in owner.old.members[Role.INPUT].values():
        if (key := member.wire_name or member.name) in inputs and "." in member.type:
            for type_ in upgrade.types_of(owner, Role.INPUT, member.name):
                if type_.old.kind is Kind.INPUT_TYPE:
                    for inner in _objects(inputs[key], member.type.count("Mapping[")):
                        yield from _changed_defaults(inner, type_, upgrade, f"{path}{key}.")


def _touches(change: MemberChange, inputs: dict[str, Any]) -> bool:
    if change.effect is not Effect.DEPLOYS or change.field not in (ADDED, "default", "environment", "value"):
        return False
    key = change.old.wire_name or change.old.name
    value = inputs.get(key)
    if change.field == "default" and isinstance(value, str | float | int):
        # A provider's inputs are JSON text, and a bridged provider lists the inputs that it filled in.
        is_old_default = change.old.default in (literal(value), value, str(value).title())
        return is_old_default or key in (inputs.get("__defaults") or ())
    return True


def _objects(value: Any, maps: int) -> Iterator[Any]:
    """Those below a value's lists, and so many levels of maps. An encrypted one shows no input."""
    if isinstance(value, list):
        for item in value:
            yield from _objects(item, maps)
    elif isinstance(value, dict) and maps and _SIGNATURE_KEY not in value:
        for item in value.values():
            yield from _objects(item, maps - 1)
    else:
        yield value


def _provider(token: str) -> str:
    return token.removeprefix(PROVIDER_TOKENS).partition(":")[0]
