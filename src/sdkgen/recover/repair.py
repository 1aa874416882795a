"""Takes invalid values out of a recovered schema."""

from collections.abc import Iterable
from typing import Any

from sdkgen.recover.type_specs import ANY, Spec


def remove_values(document: Spec, pointers: Iterable[str]) -> None:
    """Removes what each JSON pointer names. For an item of a list that is the list; a `$ref` becomes Any."""
    for pointer in pointers:
        holder: Spec = {}
        key = ""
        value: Any = document
        for step in pointer.split("/")[1:]:
            step = step.replace("~1", "/").replace("~0", "~")
            if isinstance(value, dict) and step in value:
                holder, key, value = value, step, value[step]
            elif isinstance(value, list) and step.isdigit() and int(step) < len(value):
                value = value[int(step)]
            else:
                break
        if key == "$ref":
            holder.update(ANY)
        else:
            holder.pop(key, None)
