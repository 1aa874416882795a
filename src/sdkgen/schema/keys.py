"""Reads the language's own keys in any letter case, as Go's encoding/json does, and warns of near misses.

The metaschema says which objects have such keys. The keys of any other object are the author's names.
"""

from functools import lru_cache
from typing import Any

from sdkgen.schema.findings import Findings, SchemaPath, Spec
from sdkgen.schema.limits import too_deep
from sdkgen.schema.metaschema import SECTIONS, is_exact, metaschema, one_entry, resolved
from sdkgen.schema.values import is_unquoted_key

_NEAR_ENOUGH = 0.8  # of difflib's ratio: one slip in a word of five letters
_MOST_LETTERS_APART = 2
_SEPARATORS = str.maketrans("", "", "_- $")
# What Terraform, JSON Schema or a neighbouring part of the language calls a key.
_OTHER_WORDS = {
    "anyof": "oneOf",
    "defaultvalue": "default",
    "deprecated": "deprecationMessage",
    "inputproperties": "inputs",
    "inputs": "inputProperties",
    "issecret": "secret",
    "outputproperties": "properties",
    "outputs": "properties",
    "requiredinputs": "required",
    "requiredoutputs": "required",
    "sensitive": "secret",
}


def with_head_respelled(document: Spec, findings: Findings) -> Spec:
    """A copy with its keys spelt as in the metaschema. Types, resources and functions are not entered."""
    rule = metaschema()
    head_rule = rule | {"properties": rule["properties"] | {section: {} for section in SECTIONS}}
    return _checked_for_depth(document, head_rule, (), findings)


def with_entries_respelled(document: Spec, findings: Findings) -> Spec:
    """The same for the rest. Only an entry with an odd key is walked."""
    document = dict(document)
    for section in SECTIONS:
        if isinstance(entries := document.get(section), dict):
            rule = metaschema()["properties"][section]["additionalProperties"]
            document[section] = {
                token: entry
                if is_exact(one_entry(section, token, entry))
                else _checked_for_depth(entry, rule, (section, token), findings)
                for token, entry in entries.items()
            }
    return document


def _checked_for_depth(value: Spec, rule: Spec, place: SchemaPath, findings: Findings) -> Spec:
    try:
        respelled: Spec = _respelled(value, rule, place, findings)
    except RecursionError:
        raise too_deep(findings.origin) from None
    return respelled


def _respelled(value: Any, rule: Spec, place: SchemaPath, findings: Findings) -> Any:
    rule = resolved(rule)
    if isinstance(value, list) and "items" in rule:
        return [
            _respelled(item, rule["items"], (*place, index), findings) for index, item in enumerate(value)
        ]
    if isinstance(value, dict) and "properties" in rule:
        rules = rule["properties"]
        if not value.keys() <= rules.keys():
            value = _with_known_keys(value, tuple(rules), place, findings)
        return {
            key: _respelled(item, rules.get(key, {}), (*place, key), findings) for key, item in value.items()
        }
    if isinstance(value, dict) and (item_rule := rule.get("additionalProperties")):
        return {name: _respelled(item, item_rule, (*place, name), findings) for name, item in value.items()}
    return value


def _with_known_keys(spec: Spec, known: tuple[str, ...], place: SchemaPath, findings: Findings) -> Spec:
    """Of two spellings with different values, the second is reported and stays as it is written."""
    by_folded = {key.casefold(): key for key in known}
    respelled = {key: value for key, value in spec.items() if key in known}
    for written, value in spec.items():
        key = by_folded.get(written.casefold())
        if key is None:
            respelled[written] = value
            if not is_unquoted_key(written) and (likely := _likely_key(written, known)):
                findings.warning(
                    (*place, written), f"the unknown key {written!r} is ignored", f"did you mean {likely!r}?"
                )
        elif respelled.get(key) is None:
            respelled[key] = value
        elif value is not None and value != respelled[key]:
            respelled[written] = value
            message = f"the key {key!r} occurs twice, once as {written!r}"
            findings.error(
                (*place, written), message, "letter case does not count, so one would be lost: remove it"
            )
    return respelled


@lru_cache(maxsize=1024)
def _likely_key(written: str, known: tuple[str, ...]) -> str | None:
    from difflib import get_close_matches

    if written.lower().startswith(("x-", "_")):  # the usual marks of an extension or a comment
        return None
    by_bare = {_bare(key): key for key in known}
    if (other := _OTHER_WORDS.get(_bare(written))) in known:
        return other
    about_as_long = [bare for bare in by_bare if abs(len(bare) - len(_bare(written))) <= _MOST_LETTERS_APART]
    matches = get_close_matches(_bare(written), about_as_long, n=1, cutoff=_NEAR_ENOUGH)
    # The ratio is hard on two letters that changed places in a short word.
    matches += [bare for bare in by_bare if sorted(bare) == sorted(_bare(written))]
    return by_bare[matches[0]] if matches else None


def _bare(key: str) -> str:
    return key.casefold().translate(_SEPARATORS)
