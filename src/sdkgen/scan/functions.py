"""Reads functions and methods."""

import re

from msgspec.structs import replace

from sdkgen.scan.annotations import parse_annotation
from sdkgen.scan.classes import count_blank_lines
from sdkgen.scan.declarations import Function, Member
from sdkgen.scan.literals import IN_DOCSTRING, IN_SINGLE_QUOTES, IN_TRIPLE_QUOTES, docstring_text

_HEAD = re.compile(rf'def (\w+)\(((?:.*,\n)*+.*)\) -> (.*):(?:\n    """({IN_DOCSTRING})""")?')
_PARAMETER = re.compile(r"^ *(\w+): (.*?)( = None)?,?$", re.MULTILINE)
_DEPRECATION = re.compile(rf'\n    pulumi\.log\.warn\("""\w+ is deprecated: ({IN_TRIPLE_QUOTES})"""\)')
_ARGUMENT = re.compile(rf"\n    __args__\['({IN_SINGLE_QUOTES})'\] = (\w+)")
_CALL = re.compile(rf"\.((?:invoke|call)\w*)\('({IN_SINGLE_QUOTES})', __args__(?:.*?, typ=([\w.]+))?(.*)")
_ENTRY = re.compile(r".*? (\w+): ")
_ENTRY_INDENT = "\n       "


def read_function(text: str, leftovers: list[str]) -> Function | None:
    """Reads a plain function, its `_output` form, or one followed by the other."""
    first, _, second = text.partition("\ndef ")
    function = _read_def(first, leftovers)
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


def read_method(text: str, leftovers: list[str]) -> Function | None:
    """Reads a method that has lost its class's indentation."""
    return _read_def(text, leftovers, method=True)


def _read_def(
    text: str, leftovers: list[str], *, method: bool = False, documented: bool = True
) -> Function | None:
    head = _HEAD.match(text)
    call = head and _CALL.search(text, head.end())
    if not head or not call:
        leftovers.append(text)
        return None
    preamble = text[head.end() : call.start()]
    wire_names = {name: wire_name for wire_name, name in _ARGUMENT.findall(preamble)}
    signature = _PARAMETER.findall(head[2])
    if not method:
        del signature[-1:]  # opts
    docstring = docstring_text(head[4], 4) if head[4] and documented else ""
    lead, descriptions = _split_entries(docstring, [name for name, _, _ in signature])
    description, blank_lines = count_blank_lines(lead)
    output_form = call[1].startswith("invoke_output")
    parameters = []
    for name, annotation, default in signature:
        if name not in wire_names:
            leftovers.append(f"{name}: {annotation}")
        # Every parameter of a function is optional; the `_output` form says so twice of those that really are.
        required = not default if method else output_form and parse_annotation(annotation).optional < 2
        parameters.append(
            Member(name, wire_names.get(name, name), annotation, required, descriptions.get(name, ""))
        )
    deprecation = _DEPRECATION.search(preamble)
    return Function(
        name=head[1].removesuffix("_output") if output_form else head[1],
        token=call[2],
        parameters=tuple(parameters),
        returns=head[3],
        result_class=(call[3] or "").rpartition(".")[2],
        description=description,
        blank_lines=blank_lines if descriptions else -1,
        deprecation=deprecation[1] if deprecation else "",
        has_plain_form=not output_form,
        has_output_form=output_form,
        call=call[1].replace("_output", ""),
        lifted=method and ("__result__ = " in preamble or not call[4].endswith(")")),
    )


def _split_entries(docstring: str, names: list[str]) -> tuple[str, dict[str, str]]:
    """The lead text, and the description of each parameter. The lead text may have entries of its own."""
    pieces = ("\n" + docstring).split("\n:param ")
    positions = {name: position for position, name in enumerate(names)}
    descriptions, last = {}, len(names)
    while len(pieces) > 1 and (entry := _ENTRY.match(pieces[-1])) and positions.get(entry[1], last) < last:
        text = pieces[-1][entry.end() :]
        if text.count("\n") != text.count(_ENTRY_INDENT):
            break
        descriptions[entry[1]], last = text.replace(_ENTRY_INDENT, "\n"), positions[entry[1]]
        pieces.pop()
    return "\n:param ".join(pieces)[1:], descriptions
