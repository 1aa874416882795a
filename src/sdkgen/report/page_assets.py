"""The page's script and style, each joined from its files in templates/report."""

import re
from pathlib import Path

_STYLES = ("base", "bar", "verdict", "findings", "file-list", "card", "phone", "print")  # later ones win
_IMPORT = re.compile(r'^import \{.*\} from "\./(?P<name>.+)";\n', re.MULTILINE)
_EXPORT = re.compile(r"^export ", re.MULTILINE)


def page_style(folder: Path) -> str:
    return "\n".join((folder / "styles" / f"{name}.css").read_text("utf-8") for name in _STYLES)


def page_script(folder: Path) -> str:
    """`main.js` after the modules that it imports. They share one scope, so no two may use one name."""
    sources: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in sources:
            source = (folder / "scripts" / name).read_text("utf-8")
            for imported in _IMPORT.findall(source):
                add(imported)
            sources[name] = _EXPORT.sub("", _IMPORT.sub("", source))

    add("main.js")
    return "\n".join(['"use strict"; {', *sources.values(), "}"])
