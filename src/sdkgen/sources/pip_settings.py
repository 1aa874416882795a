"""What pip's configuration says about where a wheel would come from. Asking pip would take half a second."""

import os
import re
import sys
from collections.abc import Iterator
from configparser import Error as ConfigError
from configparser import RawConfigParser
from pathlib import Path
from typing import NamedTuple

from platformdirs import site_config_dir, user_config_dir

# Any other setting, also one that a later pip adds, is taken to bear on which file it picks.
_WITHOUT_BEARING = frozenset(
    {"cache-dir", "no-cache-dir", "timeout", "default-timeout", "retries", "resume-retries", "config-file"}
    | {"quiet", "verbose", "log", "no-color", "progress-bar", "no-input", "disable-pip-version-check"}
    | {"root-user-action", "require-virtualenv", "break-system-packages"}
)
_INDEXES = frozenset({"index-url", "pypi-url", "extra-index-url"})
_REQUIREMENT_FILES = frozenset({"constraint", "requirement"})
_FIND_LINKS = "find-links"
_UNREADABLE = "unreadable"


class Setting(NamedTuple):
    scope: str  # a section of a file, or the environment
    key: str
    value: str


class Place(NamedTuple):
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


def read_settings(prefix: Path) -> list[Setting]:
    """All that pip would read if it ran in the environment at `prefix`, overridden ones included."""
    settings = [setting for file in _config_files(prefix) for setting in _in_file(file)]
    settings += [
        Setting("environment", _key(variable.removeprefix("PIP_")), value)
        for variable, value in sorted(os.environ.items())
        if variable.startswith("PIP_")
    ]
    return [setting for setting in settings if setting.key not in _WITHOUT_BEARING]


def places(settings: list[Setting]) -> list[Place]:
    """Where pip looks, beside its default index."""
    found = []
    for _, key, value in settings:
        if key in (*_INDEXES, *_REQUIREMENT_FILES, _FIND_LINKS, _UNREADABLE):
            # Only a setting that takes a list is split at white space.
            words = [value.strip()] if key in ("index-url", "pypi-url") else value.split()
            found += [Place(key, _location(word)) for word in words if word]
    return found


def _location(text: str) -> str:
    if text.lower().startswith("file:"):
        from urllib.parse import urlsplit
        from urllib.request import url2pathname

        parts = urlsplit(text)
        return os.path.abspath(url2pathname(parts.path)) if parts.netloc in ("", "localhost") else text
    return text if "://" in text else os.path.abspath(os.path.expanduser(text))


def _config_files(prefix: Path) -> list[Path]:
    named = os.environ.get("PIP_CONFIG_FILE")
    if named == os.devnull:
        return []
    home = Path(os.path.expanduser("~"))
    folders: list[str | Path] = [
        *site_config_dir("pip", appauthor=False, multipath=True).split(os.pathsep),
        *("/etc", "/Library/Application Support/pip", home / ".pip", home / "pip", home / ".config/pip"),
        user_config_dir("pip", appauthor=False, roaming=True),
        prefix,
    ]
    name = "pip.ini" if sys.platform == "win32" else "pip.conf"
    return [*(Path(folder, name) for folder in folders), *([Path(named)] if named else [])]


def _in_file(file: Path) -> Iterator[Setting]:
    parser = RawConfigParser()
    try:
        parser.read(file, "locale")
    except (ConfigError, UnicodeError):
        yield Setting("", _UNREADABLE, str(file))  # pip is asked, and says what is wrong
        return
    for section in ("global", "download"):
        if parser.has_section(section):
            yield from (Setting(section, _key(key), value) for key, value in parser.items(section))


def _key(written: str) -> str:
    return written.lower().replace("_", "-").removeprefix("--")
