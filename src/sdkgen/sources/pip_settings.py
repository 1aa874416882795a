"""What pip's configuration says about where a release comes from. Asking pip would take half a second."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from configparser import Error as ConfigError
from configparser import RawConfigParser
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from platformdirs import site_config_dir, user_config_dir

from sdkgen.support.errors import Problem, SdkgenError

# Any other setting, also one that a later pip adds, is taken to bear on which file it picks.
_WITHOUT_BEARING = frozenset(
    {"cache-dir", "no-cache-dir", "timeout", "default-timeout", "retries", "resume-retries", "config-file"}
    | {"quiet", "verbose", "log", "no-color", "progress-bar", "no-input", "disable-pip-version-check"}
    | {"root-user-action", "require-virtualenv", "break-system-packages"}
)
_INDEXES = frozenset({"index-url", "pypi-url", "extra-index-url"})
_REQUIREMENT_FILES = frozenset({"constraint", "requirement"})
_FIND_LINKS = "find-links"
_ALIASES = {"pypi-url": "index-url", "default-timeout": "timeout"}
_SCOPES = ("global", "download", "environment")  # each overrides those before it


class PipSetting(NamedTuple):
    scope: str  # a section of a file, or the environment
    key: str
    value: str


class PipLocation(NamedTuple):
    """An index, a folder or page of links, or a file of constraints."""

    key: str
    location: str  # an absolute path, or a URL

    def may_offer(self, project: str) -> bool:
        """Whether it may hold a file of the project, or steer pip to one."""
        if not os.path.isabs(self.location):
            return True
        path, name = Path(self.location), project.replace("-", "[-_.]+")
        try:
            if self.key in _INDEXES:
                return (path / project).exists()
            if self.key in _REQUIREMENT_FILES:  # a line may be an option, such as --index-url
                return bool(re.search(rf"(?im)^\s*-|{name}|\0", path.read_text("utf-8-sig", "replace")))
            return any(re.search(rf"(?i)^{name}-[0-9v]|\.html?$", file) for file in os.listdir(path))
        except OSError:
            return path.exists()


def read_settings() -> list[PipSetting]:
    """All that pip would read, overridden ones included."""
    settings = [setting for file in _config_files() for setting in _in_file(file)]
    return settings + [
        PipSetting("environment", _key(variable.removeprefix("PIP_")), value)
        for variable, value in sorted(os.environ.items())
        if variable.startswith("PIP_")
    ]


def with_bearing(settings: list[PipSetting]) -> list[PipSetting]:
    """Those that may change which file is picked."""
    return [setting for setting in settings if setting.key not in _WITHOUT_BEARING]


def in_force(settings: list[PipSetting]) -> dict[str, str]:
    ordered = sorted(settings, key=lambda setting: _SCOPES.index(setting.scope))
    return {_ALIASES.get(key, key): value.strip() for _, key, value in ordered if value.strip()}


def places(settings: list[PipSetting]) -> list[PipLocation]:
    """Where pip looks, beside its default index."""
    found = []
    for _, key, value in settings:
        if key in (*_INDEXES, *_REQUIREMENT_FILES, _FIND_LINKS):
            # Only a setting that takes a list is split at white space.
            words = [value.strip()] if key in ("index-url", "pypi-url") else value.split()
            found += [PipLocation(key, location_of(word)) for word in words if word]
    return found


def location_of(text: str) -> str:
    if text.lower().startswith("file:"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        parts = urlsplit(text)
        return os.path.abspath(url2pathname(parts.path)) if parts.netloc in ("", "localhost") else text
    return text if "://" in text else os.path.abspath(os.path.expanduser(text))


def _config_files() -> list[Path]:
    named = os.environ.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return []
    home = Path(os.path.expanduser("~"))
    folders: list[str | Path] = [
        *site_config_dir("pip", appauthor=False, multipath=True).split(os.pathsep),
        *("/etc", "/Library/Application Support/pip"),
    ]
    if not (named and os.path.exists(named)):
        folders += [home / ".pip", home / "pip", home / ".config/pip"]
        folders.append(user_config_dir("pip", appauthor=False, roaming=True))
    folders.append(_environment_of_pip())
    name = "pip.ini" if sys.platform == "win32" else "pip.conf"
    return [*(Path(folder, name) for folder in folders), *([Path(named)] if named else [])]


def _environment_of_pip() -> Path:
    """Ours, unless its installer left pip out."""
    program = None if find_spec("pip") else shutil.which("pip3") or shutil.which("pip")
    return Path(program).parent.parent if program else Path(sys.prefix)


def _in_file(file: Path) -> Iterator[PipSetting]:
    parser = RawConfigParser()
    try:
        parser.read(file, "locale")
    except (ConfigError, UnicodeError) as error:
        cause = str(error).partition("\n")[0]  # the rest quotes a line, which may hold a password
        raise SdkgenError(Problem(f"cannot read pip's configuration: {cause}", str(file))) from None
    for section in ("global", "download"):
        if parser.has_section(section):
            yield from (PipSetting(section, _key(key), value) for key, value in parser.items(section))


def _key(written: str) -> str:
    return written.lower().replace("_", "-").removeprefix("--")
