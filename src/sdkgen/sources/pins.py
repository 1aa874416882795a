"""Which release of each distribution a lock file, a requirements file or pyproject.toml asks for."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple
from urllib.parse import unquote, urlsplit

from packaging.version import InvalidVersion, Version

from sdkgen.distribution.metadata import parse_requirement
from sdkgen.distribution.paths import canonical_name
from sdkgen.sources import is_at_revision, is_requirement, on_disk
from sdkgen.sources.requirements import read_requirements, relative_to
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.text_files import read_text
from sdkgen.tree.base import PYPROJECT

_PIPENV_LOCK = "Pipfile.lock"
_PIN_FILE = re.compile(r"(?i)\.(?:txt|in|pip|lock|toml)$")
_LOOKS_LIKE_A_PATH = re.compile(r"[./\\~]|file:|[A-Za-z]:[/\\]|[^\s@;:]*(?:[/\\]|\.(?:whl|zip|tar\.gz)$)")
_URL = re.compile(r"(?!file:)[a-z+]+://")
_EGG = re.compile(r"[#&]egg=([\w.-]+)")
_POETRY_RANGE = re.compile(r"(?P<sign>\^|~)(?P<version>[0-9][0-9.]*)")


class Pin(NamedTuple):
    """Of `version`, `range`, `path` and `remote`, the last that is set says what is meant."""

    name: str  # canonical; empty if a requirements file gives only a path
    file: str  # the file or virtual environment that says so
    version: str = ""
    range: str = ""
    path: str = ""  # a local folder or archive, perhaps as `REV:PATH`
    remote: str = ""  # the URL or repository that it is from, if not an index. It may hold a password
    needs_pulumi: bool = False

    @property
    def is_definite(self) -> bool:
        return bool(self.version or self.path or self.remote)

    @property
    def meaning(self) -> tuple[str, ...]:
        """Equal for two pins that ask for the same."""
        return self.name, self.version, self.range, self.path, self.remote


def is_pin_file(argument: str) -> bool:
    return bool(_PIN_FILE.search(argument)) and not is_requirement(argument) and not os.path.isdir(argument)


def read_pins(file: str) -> list[Pin]:
    """`file` may be `REV:PATH`. There is one pin for each name."""
    name = os.path.basename(on_disk(file))
    text = read_text(on_disk(file))
    try:
        if name == _PIPENV_LOCK:
            pins = _in_pipenv_lock(file, text)
        elif name == PYPROJECT:
            pins = _in_pyproject(file, _toml(text))
        elif name.endswith((".toml", ".lock")) and "requirements" not in name:
            pins = _in_lock(file, _toml(text))
        else:
            pins = _in_requirements(file)
        return _merged(list(pins))
    except (ValueError, RecursionError) as error:
        raise SdkgenError(Problem(f"cannot be read: {error}", file)) from None
    except (KeyError, TypeError, AttributeError):
        hint = (
            "give uv.lock, poetry.lock, pdm.lock, pylock.toml, Pipfile.lock, pyproject.toml or requirements"
        )
        raise SdkgenError(Problem("not a lock file that sdkgen knows", file, hint)) from None


def _toml(text: str) -> dict[str, Any]:
    import tomllib

    return tomllib.loads(text)


def _merged(pins: list[Pin]) -> list[Pin]:
    """Ranges add up. A lock may hold a version for each platform or Python, and then the newest counts."""
    by_name: dict[str, Pin] = {}
    for pin in pins:
        other = by_name.setdefault(pin.name or pin.path, pin)
        if other is not pin and not (pin.is_definite or other.is_definite):
            pin = other._replace(range=",".join(filter(None, (other.range, pin.range))))
        by_name[pin.name or pin.path] = max(pin, other, key=_weight)
    return list(by_name.values())


def _weight(pin: Pin) -> tuple[bool, bool, Version]:
    return bool(pin.path), pin.is_definite, Version(pin.version or "0")


def _in_lock(file: str, lock: dict[str, Any]) -> Iterator[Pin]:
    """uv, Poetry, PDM and pylock.toml differ only in how they say where a package is from."""
    if not lock.keys() & {"package", "packages", "version", "lock-version", "metadata"}:
        raise KeyError("package")
    for package in lock.get("package") or lock.get("packages") or ():
        source = package.get("source", {})
        if "virtual" in source:
            continue
        paths = [
            *(source.get(key) for key in ("path", "directory", "editable")),
            source.get("url") if source.get("type") in ("directory", "file") else None,
            *(package.get(key, {}).get("path") for key in ("directory", "archive")),
            package.get("path"),
        ]
        path = next(filter(None, paths), "")
        remotes = [package.get(key) for key in ("vcs", "archive", "git", "revision", "url")]
        if source.keys() & {"git", "url"} and source.get("type") != "legacy":  # Poetry's word for an index
            remotes.append(source)
        needs = (each["name"] if isinstance(each, dict) else each for each in package.get("dependencies", ()))
        yield Pin(
            canonical_name(package["name"]),
            file,
            package.get("version", ""),
            path=path and relative_to(file, path),
            remote="" if path else " ".join(map(str, filter(None, remotes))),
            needs_pulumi=any(re.match(r"pulumi(?![\w.-])", each) for each in needs),
        )


def _in_pipenv_lock(file: str, text: str) -> Iterator[Pin]:
    import json

    lock = json.loads(text)
    for name, package in (lock.get("develop", {}) | lock["default"]).items():
        path, version = package.get("path", ""), package.get("version", "").lstrip("=")
        remote = "" if path or version else str(package)
        yield Pin(canonical_name(name), file, version, "", path and relative_to(file, path), remote)


def _in_pyproject(file: str, document: dict[str, Any]) -> Iterator[Pin]:
    project, tool = document.get("project", {}), document.get("tool", {})
    groups = [
        *project.get("optional-dependencies", {}).values(),
        *document.get("dependency-groups", {}).values(),
    ]
    for group in (project.get("dependencies", ()), *groups):
        yield from (pin for line in group if isinstance(line, str) and (pin := _required(line, file)))
    poetry = tool.get("poetry", {})
    tables = [each.get("dependencies", {}) for each in (poetry, *poetry.get("group", {}).values())]
    for table in (*tables, tool.get("uv", {}).get("sources", {})):
        for name, entry in table.items():
            entry = entry[-1] if isinstance(entry, list) else entry
            entry = {"version": entry} if isinstance(entry, str) else entry
            if "path" in entry:
                yield Pin(canonical_name(name), file, path=relative_to(file, entry["path"]))
            elif entry.keys() & {"git", "url"}:
                yield Pin(canonical_name(name), file, remote=str(entry))
            elif pin := _required(name + _from_poetry(entry.get("version", "*")), file):
                yield pin


def _from_poetry(constraint: str) -> str:
    """As pip would write it."""
    constraint = constraint.strip()
    if found := _POETRY_RANGE.fullmatch(constraint):
        numbers = Version(found["version"]).release
        first_nonzero = next((place for place, number in enumerate(numbers) if number), len(numbers) - 1)
        fixed = numbers[: first_nonzero + 1] if found["sign"] == "^" else numbers[:2]
        return f">={found['version']},=={'.'.join(map(str, fixed))}.*"
    return "" if constraint == "*" else "==" * constraint[:1].isdigit() + constraint


def _in_requirements(file: str) -> Iterator[Pin]:
    for line in read_requirements(file):
        if line.option not in ("", "editable"):
            continue
        location = re.sub(r"(?:#.*|\[[\w, -]*\]|\s*;.*)+$", "", line.value)
        if _URL.match(line.value):
            if egg := _EGG.search(line.value):
                yield Pin(canonical_name(egg[1]), line.file, remote=line.value)
        elif line.option or _LOOKS_LIKE_A_PATH.match(location):
            yield Pin("", line.file, path=local_path(location, line.file))
        elif pin := _required(line.value, line.file):
            yield pin
        else:
            name = re.split(r"[^\w.-]", line.value)[0]  # the rest may hold a password
            raise SdkgenError(Problem(f"the line that starts with {name!r} is not a requirement", line.file))


def _required(text: str, file: str) -> Pin | None:
    if not (requirement := parse_requirement(text)):
        return None
    name = canonical_name(requirement.name)
    if url := requirement.url:
        return Pin(name, file, remote=url) if _URL.match(url) else Pin(name, file, path=local_path(url, file))
    for clause in requirement.specifier:
        if clause.operator in ("==", "==="):
            with suppress(InvalidVersion):
                return Pin(name, file, str(Version(clause.version)))
    return Pin(name, file, range=",".join(sorted(map(str, requirement.specifier), reverse=True)))


def local_path(location: str, file: str) -> str:
    """A path or a `file:` URL, as `file` means it."""
    if location.startswith("file:"):
        location = unquote(urlsplit(location).path)
        location = location.removeprefix("/") if re.match(r"/[A-Za-z]:", location) else location
    path = relative_to(file, os.path.expanduser(location))
    return path if is_at_revision(path) else os.path.normpath(path)
