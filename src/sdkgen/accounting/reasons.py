"""Why a release is potentially problematic. Every diff asks, so this reads little and imports less."""

import re
from collections.abc import Iterable, Iterator, Mapping

from sdkgen.distribution.contents import (
    ABSENT,
    absent_from,
    entry_points,
    hazard,
    read_record,
    record_mismatch,
    record_paths,
)
from sdkgen.distribution.paths import METADATA, PLUGIN_FILE, role
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.sdk.utilities import download_urls
from sdkgen.support.listing import first_few
from sdkgen.tree import Tree
from sdkgen.tree.base import PKG_INFO, PROJECT_FILES

_REQUIREMENT_FILES = (METADATA, PKG_INFO, *PROJECT_FILES)
_DECLARED_FROM_URL = re.compile(rb"^Requires-Dist:\s*([^;@\r\n]*@\s*\S+)", re.MULTILINE | re.IGNORECASE)
_QUOTED_FROM_URL = re.compile(rb"""["']([\w.-]+ *(?:\[[\w, -]*\])? *@ *[\w+]+:[^"'\s]+)""")
_URL_FILES = (PLUGIN_FILE, UTILITIES_FILE)
_URL_IN_JSON = re.compile(r'"server"\s*:\s*"(.*?)"', re.IGNORECASE)
_JSON_ESCAPE = re.compile(r"\\u([0-9A-Fa-f]{4})")


def release_reasons(old: Tree, new: Tree, changed: Iterable[str] | Mapping[str, bytes]) -> list[str]:
    """A sentence for each thing that NEW does and OLD did not.

    `changed` has the paths of NEW that were added or differ; as a mapping, with each one's SHA-256 digest.
    Without a RECORD, more paths do no harm.
    """
    digests = changed if isinstance(changed, Mapping) else {}
    paths = sorted(changed)
    reasons = []
    for record in map(read_record, (new[path] for path in record_paths(new))):
        wrong: dict[str, list[str]] = {}
        for path in paths:
            if mismatch := record_mismatch(path, record, new, digests.get(path)):
                wrong.setdefault(mismatch, []).append(path)
        for mismatch, found in wrong.items():
            reasons.append(f"{'each of ' * (len(found) > 1)}{first_few(found)} {mismatch}")
    if absent := absent_from(new):
        reasons += [f"{path} {ABSENT}" for path in sorted(set(absent).difference(absent_from(old)))]
    reasons += _new_hazards(old, new, paths)
    reasons += [f"{odd.path} {odd.description}" for odd in new.oddities if odd not in old.oddities]
    if any(path.endswith("entry_points.txt") for path in paths):
        reasons += [
            f"new entry point: {entry}" for entry in sorted(entry_points(new).keys() - entry_points(old))
        ]
    if any(path.endswith(_URL_FILES) for path in paths):
        before, after = _download_urls(old), _download_urls(new)
        if before and after - before:
            was, now = (" and ".join(sorted(urls)) for urls in (before, after - before))
            reasons.append(f"the plugin download URL changed from {was} to {now}")
    if any(path.endswith(_REQUIREMENT_FILES) for path in paths) and (wanted := _from_urls(new)):
        reasons += [f"new requirement from a URL: {line}" for line in sorted(wanted - _from_urls(old))]
    return reasons


def _new_hazards(old: Tree, new: Tree, paths: list[str]) -> Iterator[str]:
    hazards = {path: found for path in paths if (found := hazard(path, new))}
    earlier = {role(path): path for path in old} if hazards else {}
    for path, description in hazards.items():
        twin = earlier.get(role(path))
        if twin is None:
            yield f"{path} is new, and is {description}"
        elif old[twin] != new[path]:
            yield f"{path} changed, and is {description}"


def _download_urls(tree: Tree) -> set[str]:
    """The runtime reads one file and the command line the other, so both count."""
    urls = set()
    for path in tree:
        if path.endswith(_URL_FILES) and path.rpartition("/")[2] in _URL_FILES:
            text = tree[path].decode(errors="replace")
            if path.endswith(".json"):  # where even a key can be spelled with escapes
                found = _URL_IN_JSON.findall(_JSON_ESCAPE.sub(lambda code: chr(int(code[1], 16)), text))
            else:
                found = download_urls(text)
            urls |= set(filter(None, found)) or {"Pulumi's default"}
    return urls


def _from_urls(tree: Tree) -> set[str]:
    found = set()
    for path in tree:
        if path.endswith(_REQUIREMENT_FILES) and path.count("/") <= 1:
            if path.endswith((".toml", ".py")):
                found.update(_QUOTED_FROM_URL.findall(tree[path]))
            else:
                headers = re.split(rb"\n\r?\n", tree[path], maxsplit=1)[0]
                found.update(_DECLARED_FROM_URL.findall(re.sub(rb"\r?\n(?=[ \t])", b"", headers)))
    return {re.sub(r"\s*@\s*", " @ ", line.decode(errors="replace"), count=1) for line in found}
