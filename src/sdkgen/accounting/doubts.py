"""Tells a difference that an edit made from one that may come from what Python does not record.

A doubt clears no file. It changes the verdict from "modified" to "unverified", and says what would settle it.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from sdkgen.dialects import dialect_for
from sdkgen.linediff import FileDiff
from sdkgen.recover.externals import may_be_sdk
from sdkgen.recover.inventory import Inventory
from sdkgen.reproduce.regeneration import Regenerated
from sdkgen.sdk.shape import ARGS_SUFFIX, INPUTS_FILE, OUTPUTS, OUTPUTS_FILE, RESULT_SUFFIX, UTILITIES_FILE
from sdkgen.sdk.type_names import bound_name, type_import
from sdkgen.support.line_ends import with_unix_lines

_WORD = re.compile(r"\w+")
_CLASS = re.compile(r"(?m)^class (\w+)")
_REPLACED_PATHS = re.compile(
    r' +replace_on_changes = pulumi\.ResourceOptions\(replace_on_changes=\[(?:"[\w.*\[\]-]+"(?:, )?)+\]\)'
)
_GIVE_SCHEMA = "give --schema to settle it"


class Doubts:
    def __init__(self, inventory: Inventory, regenerated: Regenerated) -> None:
        self._inventory, self._regenerated = inventory, regenerated

    def about(self, path: str, diff: FileDiff, content: bytes) -> str | None:
        """Why the SDK alone cannot show whether a generator wrote the lines of `diff`."""
        if not self._regenerated.recovered:
            return None
        lines = [line for hunk in diff.hunks() for line in hunk.lines]
        added, removed = ([line[1:] for line in lines if line[0] == sign] for sign in "+-")
        text = with_unix_lines(content).decode(errors="replace")
        if lines and (doubt := self._about_imports(added, removed, text)):
            return doubt
        if len(added) == len(removed) == 1 and all(map(_REPLACED_PATHS.fullmatch, added + removed)):
            return f"has replaceOnChanges paths that a recursive type may explain: {_GIVE_SCHEMA}"
        generated = self._regenerated.generated[self._regenerated.sources[path]].decode()
        if path.endswith((INPUTS_FILE, OUTPUTS_FILE)) and _is_reordered(text, generated):
            doubt = "has its classes in an order that their tokens may explain"
        elif twins := [name for name in self._twins if name in text]:
            doubt = f"uses the name {twins[0]}, which two types share"
        else:
            return None
        return f"{doubt}: {_GIVE_SCHEMA}" if self._has_only_known_words(added) else None

    def _about_imports(self, added: list[str], removed: list[str], text: str) -> str | None:
        """A generator imports all that a module's types lead to, whether or not the module names it."""
        imports = [found for line in added + removed if (found := type_import(line, ""))]
        if len(imports) < len(added + removed) or any(found.kind == "resource" for found in imports):
            return None
        if any("*" in line or re.search(rf"(?<![\w.]){bound_name(line)}\.", text) for line in removed):
            return None  # the module may need it
        packages = [found.source for found in imports if found.kind == "external"]
        if not packages:
            return f"differs in imports that the members of a union may explain: {_GIVE_SCHEMA}"
        assert self._regenerated.recovered
        guessed = self._regenerated.recovered.externals.guessed_imports
        unseen = [name for name in guessed if name not in packages and f"{name}." in text]
        if unseen and not removed and all(map(may_be_sdk, packages)):
            return (
                f"imports {', '.join(packages)}, which a type of {' or '.join(unseen)} may refer to: "
                "give each as --ref to settle it"
            )
        return None

    @cached_property
    def _twins(self) -> list[str]:
        """Upstream writes a class for each of two such types, and no annotation says which it means."""
        if all(dialect_for(release).mended for release in self._inventory.detected.dialects):
            return []
        files = (
            file for folder in self._inventory.folders.values() for file in (folder.inputs, folder.outputs)
        )
        counts = (Counter(found.name for found in file.classes) for file in files)
        repeated = (name for counted in counts for name, count in counted.items() if count > 1)
        return sorted(
            {name.removesuffix(ARGS_SUFFIX).removesuffix(RESULT_SUFFIX) or name for name in repeated}
        )

    @cached_property
    def _generated_words(self) -> set[str]:
        generated = self._regenerated.generated
        modules = (path for path in generated if path.endswith(".py") and not path.endswith(UTILITIES_FILE))
        return {word for path in modules for word in _WORD.findall(generated[path].decode())}

    def _has_only_known_words(self, added: Iterable[str]) -> bool:
        """A wrong guess at a token moves classes and names about, and brings in nothing new."""
        new = set(_WORD.findall("\n".join(added))) - self._generated_words
        return all(word.startswith(tuple(self._twins)) or word.endswith(OUTPUTS) for word in new)


def _is_reordered(text: str, generated: str) -> bool:
    found, expected = _CLASS.findall(text), _CLASS.findall(generated)
    return found != expected and sorted(found) == sorted(expected)
