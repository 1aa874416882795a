"""Tells releases apart by declarations, where the markers that `sdk.detect` samples cannot."""

from collections.abc import Iterator
from itertools import pairwise

from sdkgen.codegen.spelling.docstrings import DEFAULT_FUNCTION_LEAD
from sdkgen.dialects import dialect_for
from sdkgen.recover.inventory import Inventory, Subpackage
from sdkgen.recover.texts import RESOURCE_LEAD_START
from sdkgen.sdk.detect import Detected, Evidence, narrowed
from sdkgen.sdk.shape import ARGS_SUFFIX


def refined(inventory: Inventory) -> Detected:
    detected = inventory.detected
    if len(detected.releases) == 1:
        return detected
    spaced = dialect_for(detected.releases[0]).spaced_lead_text
    shown = [found for folder in inventory.folders.values() for found in _shown(folder, spaced)]
    evidence = inventory.evidence + shown
    return detected._replace(releases=narrowed(detected.releases, evidence))


def _shown(folder: Subpackage, spaced: bool) -> Iterator[Evidence]:
    if folder.path.startswith("index"):
        yield "exact_index_module", True
    for file in folder.resources:
        resource = file.resource
        if "" in resource.aliases:
            yield "untyped_aliases", True
        # Between 3.221 and 3.247 every description is followed by two blank lines.
        if spaced and resource.blank_lines == 1 and not resource.description.startswith(RESOURCE_LEAD_START):
            yield "source_final_newline", True
    for _, function, _ in folder.functions:
        if function.blank_lines == 1 and not function.description.startswith(DEFAULT_FUNCTION_LEAD):
            yield "source_final_newline", True
        if function.has_output_form and not function.result_class:
            yield "scalar_results", True
            yield "invoke_single", function.call == "invoke_single"
        if not function.has_plain_form:
            yield "output_only_functions", True
        order = [parameter.wire_name for parameter in function.parameters]
        if order != sorted(order):
            yield "multi_argument_inputs", True
    for first, second in pairwise(found.name for found in folder.inputs.classes):
        stem = second.removesuffix(ARGS_SUFFIX)
        if stem != second != first and first.startswith(stem) and first.removeprefix(stem)[:1].isalpha():
            yield "token_order", False  # `FooBarArgs` comes before `FooArgs`
