"""One self-contained HTML page around a list of files with hunks.

A large release has 100 MB of hunks, which no browser lays out. They travel compressed in packs, and the
page's script unpacks and draws only what comes into view.
"""

import base64
import hashlib
import re
from collections.abc import Sequence
from typing import Any

import deflate
import jinja2
import msgspec
from markupsafe import Markup, escape

from sdkgen.linediff.results import FileDiff
from sdkgen.report.diff_text import hunks_text
from sdkgen.report.wording import counted, one_line
from sdkgen.support.data import data_folder

_PACK_BYTES = 1 << 20
_COMPRESSION_LEVEL = 5  # past this, packs shrink little and take much longer
_SCRIPTS = ("packs.js", "hunks.js", "card.js", "page.js")


class Row(msgspec.Struct):
    """A file as the page's script gets it."""

    path: str
    title: str
    status: str
    added: int
    removed: int
    remarks: list[str]
    lines: int
    place: tuple[int, int, int]  # its pack, and where it starts and ends there


class Packs:
    """Collects the hunks of a page."""

    def __init__(self) -> None:
        self._packed: list[str] = []
        self._pending = bytearray()

    def row(self, file: FileDiff, status: str = "", remarks: Sequence[str] = ()) -> Row:
        hunks = hunks_text(file)
        if self._pending and len(self._pending) + len(hunks) > _PACK_BYTES:
            self._pack()
        start = len(self._pending)
        self._pending += hunks
        return Row(
            path=one_line(file.path),
            title=one_line(file.title),
            status=status or file.status,
            added=file.added,
            removed=file.removed,
            remarks=[one_line(remark) for remark in (*remarks, *file.remarks)],
            lines=hunks.count(b"\n"),
            place=(len(self._packed), start, len(self._pending)),
        )

    def finished(self) -> list[str]:
        self._pack()
        return self._packed

    def _pack(self) -> None:
        self._packed.append(
            base64.b64encode(deflate.zlib_compress(self._pending, _COMPRESSION_LEVEL)).decode()
        )
        self._pending.clear()


def render_page(
    template: str, packs: Packs, rows: list[Row], folded_rows: list[Row] | None, **context: Any
) -> str:
    """`folded_rows` are shown in place of `rows` while the switch for folded churn is on."""
    folder = data_folder("templates") / "report"
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        finalize=lambda value: one_line(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(counted=counted, prose=_prose, number="{:,}".format)
    script = "\n".join((folder / name).read_text("utf-8") for name in _SCRIPTS)
    style = (folder / "page.css").read_text("utf-8")
    packed = packs.finished()
    # "Viewed" marks are kept under this name, so they outlive neither side's content.
    identity = hashlib.sha256(msgspec.json.encode([rows, packed])).hexdigest()[:16]
    data = msgspec.json.encode({"identity": identity, "rows": rows, "foldedRows": folded_rows}).decode()
    return environment.get_template(template).render(
        script=Markup(script),
        style=Markup(style),
        policy=f"default-src 'none'; script-src {_allowed(script)}; style-src {_allowed(style)}",
        data=Markup(data.replace("<", "\\u003c")),
        packs=map(Markup, packed),
        has_files=bool(rows or folded_rows),
        can_fold=folded_rows is not None,
        **context,
    )


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _prose(text: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(one_line(text)))))
