"""Reads resource classes."""

import re
from typing import Literal

from sdkgen.sdk.classes import count_blank_lines, read_getters, read_object_class
from sdkgen.sdk.declarations import ObjectClass, SdkFunction, SdkMember, SdkResource
from sdkgen.sdk.functions import read_method
from sdkgen.sdk.syntax.literals import IN_DOUBLE_QUOTES, IN_SINGLE_QUOTES, IN_TRIPLE_QUOTES, docstring_text
from sdkgen.support.patterns import pattern

PROVIDER_PREFIX = "pulumi:providers:"

_KINDS: dict[str, Literal["custom", "component", "provider"]] = {
    "Custom": "custom",
    "Component": "component",
    "Provider": "provider",
}
_HEAD = pattern(
    rf'(?:@pulumi\.type_token\("(?P<decorator>{IN_DOUBLE_QUOTES})"\)\n)?'
    r"class (?P<name>\w+)\(pulumi\.(?P<kind>Custom|Component|Provider)Resource\):\n"
    rf'(?:    warnings\.warn\("""(?P<warning>{IN_TRIPLE_QUOTES})""", DeprecationWarning\)\n\n)?'
    rf'(?:\n    pulumi_type = "(?P<attribute>{IN_DOUBLE_QUOTES})"\n)?'
)
_DOCSTRING_OPENING = '__props__=None):\n        """'
_LINE_START = "\n        "
_FIRST_ENTRY = f"{_LINE_START}:param str resource_name: The name of the resource.\n"
_DEPRECATION = pattern(rf'__props__=None\):\n        _?warnings\.warn\("""({IN_TRIPLE_QUOTES})"""')
_KEYWORD = pattern(r"\n                 (\w+): ")
_FIXED_PARAMETERS = ("resource_name", "opts")
_PROPS_CLASS = pattern(r" __props__ = (\w+)\.__new__")
_STORED = r'\n {12}__props__\.__dict__\["(\w+)"\] = .*'
_SECRET_INPUT = pattern(_STORED + r"pulumi\.Output\.secret\(")
_JSON_INPUT = pattern(_STORED + r"pulumi\.runtime\.to_json")
_OPTION = pattern(r"\n {8}\w+ = pulumi\.ResourceOptions\((\w+)=\[(.*)")
_STRING = pattern(rf'"({IN_DOUBLE_QUOTES})"')
_ALIAS = pattern(rf'type_="({IN_DOUBLE_QUOTES})"')  # before 3.95, a name and a project can stand beside it
_TOKEN = pattern(rf"\n            '({IN_SINGLE_QUOTES})',\n            resource_name,")
_METHOD_START = pattern(r"\n(?=@pulumi\.output_type\n|def )")
_FIRST_METHOD = pattern(r"\n    (?:@pulumi\.output_type\n|def \w+\(__self__)")


def read_resource(text: str, leftovers: list[str]) -> SdkResource | None:
    head = _HEAD.match(text)
    start = text.find("\n    def _internal_init(")
    if not head or start < 0:
        leftovers.append(text)
        return None
    # The constructor's body ends at the next decorator or method, or with the class.
    end = min(_find(text, "\n    @", start), _find(text, "\n    def ", start + 1))
    constructor = text[start:end]
    lookup, outputs, rest = read_getters(text[end:], leftovers)
    if not outputs and (first_method := _FIRST_METHOD.search(lookup)):
        lookup, rest = lookup[: first_method.start()], lookup[first_method.start() :]
    methods, results = _read_methods(rest, leftovers)

    kind, token = _KINDS[head["kind"]], _TOKEN.search(constructor)
    args_class, state_class = _PROPS_CLASS.search(constructor), _PROPS_CLASS.search(lookup)
    if not token or not args_class:
        leftovers.append(constructor)
    signature_end = constructor.find("__props__=None")
    deprecation = _DEPRECATION.match(constructor, signature_end)  # sdkgen warns on use, upstream on import
    options = dict(_OPTION.findall(constructor))
    description, blank_lines = count_blank_lines(_lead_text(text, start))
    return SdkResource(
        name=head["name"],
        kind=kind,
        token=(PROVIDER_PREFIX if kind == "provider" else "") + token[1] if token else "",
        declared_token=head["decorator"] or head["attribute"] or "",
        args_class=args_class[1] if args_class else "",
        state_class=state_class[1] if state_class and state_class[1].endswith("State") else "",
        keywords=tuple(_KEYWORD.findall(constructor, 0, signature_end)[len(_FIXED_PARAMETERS) :]),
        outputs=tuple(outputs),
        secret_inputs=tuple(_SECRET_INPUT.findall(constructor)) if ".secret(" in constructor else (),
        json_inputs=tuple(_JSON_INPUT.findall(constructor)) if kind == "provider" else (),
        secret_outputs=tuple(_STRING.findall(options.get("additional_secret_outputs", ""))),
        replace_on_changes=_wire_paths(_STRING.findall(options.get("replace_on_changes", "")), outputs),
        aliases=tuple(_ALIAS.findall(options.get("aliases", ""))),
        methods=methods,
        results=results,
        description=description,
        blank_lines=blank_lines,
        deprecation=head["warning"] or (deprecation[1] if deprecation else ""),
    )


def _wire_paths(paths: list[str], outputs: list[SdkMember]) -> tuple[str, ...]:
    """Before 3.110 a path was in snake case, and the runtime translated its first name."""
    if not paths:
        return ()
    names = {each.name: each.wire_name for each in outputs} | {
        each.wire_name: each.wire_name for each in outputs
    }
    return tuple(re.sub(r"^\w+", lambda first: names.get(first[0], first[0]), path) for path in paths)


def _find(text: str, needle: str, start: int) -> int:
    position = text.find(needle, start)
    return position if position >= 0 else len(text)


def _lead_text(text: str, end: int) -> str:
    opening = text.find(_DOCSTRING_OPENING, 0, end)
    entries = text.find(_FIRST_ENTRY, opening, end)
    if opening < 0 or entries < 0:
        return ""
    return docstring_text(text[opening + len(_DOCSTRING_OPENING) : entries] + _LINE_START, 8)


def _read_methods(text: str, leftovers: list[str]) -> tuple[tuple[SdkFunction, ...], tuple[ObjectClass, ...]]:
    before, *blocks = _METHOD_START.split(text.replace("\n    ", "\n"))
    leftovers.append(before)
    methods = [read_method(block, leftovers) for block in blocks if block.startswith("def ")]
    results = [read_object_class(block, leftovers) for block in blocks if block.startswith("@")]
    return tuple(filter(None, methods)), tuple(filter(None, results))
