"""A resource's references to its own properties, the only `{{% ref %}}`s that must be restored.

Any other prints the same name wherever it stands. These print `Bucket.acl` in the args class, and `acl` in
the constructor's docstring.
"""

import re

from sdkgen.codegen.markdown.descriptions import VERBATIM
from sdkgen.codegen.spelling.literals import docstring_text
from sdkgen.recover.type_specs import Spec
from sdkgen.sdk.declarations import Declarations, SdkResource
from sdkgen.sdk.shape import ARGS_SUFFIX


def find_self_references(module: Declarations, source: bytes) -> set[str]:
    """The lines of descriptions whose mentions, such as `Bucket.acl`, the file also has in short."""
    found = set()
    for resource in module.resources:
        members = (member for class_ in module.classes for member in class_.members)
        for text in {member.description for member in members if resource.name in member.description}:
            for line in text.split("\n"):
                mentions = f"{resource.name}." in line or f"{ARGS_SUFFIX}." in line
                short = _mention(resource).sub(r"\2", line) if mentions else line
                if short != line and f" {docstring_text(short)}\n".encode() in source:
                    found.add(line)
    return found


def restore_self_references(
    spec: Spec, token: str, resource: SdkResource, lines: set[str], wire_names: dict[str, str]
) -> None:
    """Rewrites those `lines` in the descriptions of a resource's inputs. `wire_names` are by Python name."""

    def reference(match: re.Match[str]) -> str:
        group, name = "inputProperties" if match[1] else "properties", wire_names.get(match[2])
        target = f"#/resources/{token.replace('/', '%2F')}/{group}/{name}"
        return f"{{{{% ref {target} %}}}}" if name in spec.get(group, ()) else match[0]

    for properties in (spec.get("inputProperties", {}), spec.get("stateInputs", {}).get("properties", {})):
        for prop in properties.values():
            written = prop.get("description", "").removeprefix(VERBATIM).split("\n")
            if not lines.isdisjoint(written):  # verbatim text would keep its references unresolved
                prop["description"] = "\n".join(
                    _mention(resource).sub(reference, line) if line in lines else line for line in written
                )


def _mention(resource: SdkResource) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w.]){resource.name}((?:Init)?{ARGS_SUFFIX})?\.(\w+)")
