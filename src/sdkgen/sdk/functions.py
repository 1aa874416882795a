"""Reads functions and methods."""

import re
from functools import lru_cache

from msgspec.structs import replace

from sdkgen.sdk.classes import count_blank_lines, with_default
from sdkgen.sdk.declarations import SdkFunction, SdkMember
from sdkgen.sdk.syntax.annotations import parse_annotation
from sdkgen.sdk.syntax.literals import IN_DOCSTRING, IN_SINGLE_QUOTES, IN_TRIPLE_QUOTES, docstring_text
from sdkgen.sdk.syntax.matching import RECENT
from sdkgen.support.patterns import pattern

_HEAD = pattern(
    r"def (?P<name>\w+)\((?>(?P<parameters>(?>.*,\n)*+.*)\) -> )(?P<returns>.*):"
    rf'(?:\n    """(?P<docstring>{IN_DOCSTRING})""")?'
)
_PARAMETER = pattern(r"^ *(\w+): (.*?)( = None)?,?$", re.MULTILINE)
_DEPRECATION = pattern(rf'\n    pulumi\.log\.warn\("""\w+ is deprecated: ({IN_TRIPLE_QUOTES})"""\)')
_ARGUMENT = pattern(rf"\n    __args__\['({IN_SINGLE_QUOTES})'\] = (\w+)")
_DEFAULT = pattern(r"\n    if (\w+) is None:\n        \w+ = (.*)")
_SECRET = pattern(r"\n    (\w+) = _utilities\.secret\(")
_CALL = pattern(
    r"\n    (?:\w+ = |return )?(?:pulumi\.runtime|_utilities)\.(?P<function>(?:invoke|call)\w*)"
    rf"\('(?P<token>{IN_SINGLE_QUOTES})', __args__(?:.*?, typ=(?P<result>[\w.]+))?(?P<rest>.*)"
)
# Before 3.134, this decorator gave the `_output` form its body.
_LIFTING = "\n@_utilities.lift_output_func("
_ENTRY = pattern(r"(?P<type>.*?) (?P<name>\w+): ")
_ENTRY_INDENT = "\n       "


def read_function(text: str, leftovers: list[str]) -> SdkFunction | None:
    """Reads a plain function, its `_output` form, or one followed by the other."""
    first, _, second = text.partition("\ndef ")
    function = _read_def(first, leftovers)
    if function and second and first.endswith(f"{_LIFTING}{function.name})"):
        twin = _read_lifted("def " + second, function, leftovers)
    else:
        twin = _read_def("def " + second, leftovers, documented=function is None) if second else None
    if not function or not twin:
        return function or twin
    required = {parameter.name for parameter in twin.parameters if parameter.required}
    return replace(
        function,
        parameters=tuple(replace(p, required=True) if p.name in required else p for p in function.parameters),
        returns=twin.returns,
        has_output_form=True,
    )


def _read_lifted(text: str, function: SdkFunction, leftovers: list[str]) -> SdkFunction | None:
    """An `_output` form that is only a signature."""
    head = _HEAD.match(text)
    if not head or not text.rstrip().endswith("\n    ..."):
        leftovers.append(text)
        return None
    parameters = (
        SdkMember(name, name, annotation, _is_required(annotation))
        for name, annotation, _ in _PARAMETER.findall(head["parameters"])
    )
    return replace(function, parameters=tuple(parameters), returns=head["returns"])


def _is_required(annotation: str) -> bool:
    """A function's parameters are all optional; the `_output` form says so twice where the schema does."""
    return parse_annotation(annotation).optional < 2


def read_method(text: str, leftovers: list[str]) -> SdkFunction | None:
    """Reads a method that has lost its class's indentation."""
    return _read_def(text, leftovers, method=True)


def _read_def(
    text: str, leftovers: list[str], *, method: bool = False, documented: bool = True
) -> SdkFunction | None:
    head = _HEAD.match(text)
    call = head and _CALL.search(text, head.end())
    if not head or not call:
        leftovers.append(text)
        return None
    output_form = call["function"].startswith("invoke_output")
    function, unplaced = _read_up_to_call(text[: call.start()], method, documented, output_form)
    leftovers += unplaced
    return replace(
        function,
        token=call["token"],
        result_class=(call["result"] or "").rpartition(".")[2],
        call=call["function"].replace("_output", ""),
        lifted=method and (call[0].startswith("\n    __result__") or not call["rest"].endswith(")")),
    )


@lru_cache(maxsize=RECENT)
def _read_up_to_call(
    text: str, method: bool, documented: bool, output_form: bool
) -> tuple[SdkFunction, list[str]]:
    """With its leftovers."""
    head = _HEAD.match(text)
    assert head
    preamble, leftovers = text[head.end() :], list[str]()
    wire_names = {name: wire_name for wire_name, name in _ARGUMENT.findall(preamble)}
    signature = _PARAMETER.findall(head["parameters"])
    if not method:
        del signature[-1:]  # opts
    docstring = docstring_text(head["docstring"], 4) if head["docstring"] and documented else ""
    lead, entries = _split_entries(docstring, [name for name, _, _ in signature])
    description, blank_lines = count_blank_lines(lead)
    defaults, secrets = dict(_DEFAULT.findall(preamble)), set(_SECRET.findall(preamble))
    parameters = []
    for name, annotation, default in signature:
        if name not in wire_names:
            leftovers.append(f"{name}: {annotation}")
        required = not default if method else output_form and _is_required(annotation)
        documented_as, text = entries.get(name, ("", ""))
        const = parse_annotation(documented_as).literal if "Literal[" in documented_as else None
        wire_name = wire_names.get(name, name)
        parameter = SdkMember(
            name, wire_name, annotation, required, text, const=const, secret=name in secrets
        )
        parameters.append(
            with_default(parameter, defaults[name], leftovers) if name in defaults else parameter
        )
    deprecation = _DEPRECATION.search(preamble)
    function = SdkFunction(
        name=head["name"].removesuffix("_output") if output_form else head["name"],
        token="",
        parameters=tuple(parameters),
        returns=head["returns"],
        description=description,
        blank_lines=blank_lines if entries else -1,
        deprecation=deprecation[1] if deprecation else "",
        has_plain_form=not output_form,
        has_output_form=output_form,
    )
    return function, leftovers


def _split_entries(docstring: str, names: list[str]) -> tuple[str, dict[str, tuple[str, str]]]:
    """The lead text, which may have entries of its own, and each parameter's type and description."""
    pieces = ("\n" + docstring).split("\n:param ")
    positions = {name: position for position, name in enumerate(names)}
    entries, last = {}, len(names)
    while len(pieces) > 1 and (entry := _ENTRY.match(pieces[-1])):
        name, text = entry["name"], pieces[-1][entry.end() :]
        if positions.get(name, last) >= last or text.count("\n") != text.count(_ENTRY_INDENT):
            break
        entries[name], last = (entry["type"], text.replace(_ENTRY_INDENT, "\n")), positions[name]
        pieces.pop()
    return "\n:param ".join(pieces)[1:], entries
