"""One self-contained HTML page around a list of files with hunks.

A large release has 100 MB of hunks, which no browser lays out. They travel compressed in packs, and the
page's script unpacks and draws only what comes into view.
"""

import base64
import hashlib
import re
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import deflate
import jinja2
import msgspec
from markupsafe import Markup, escape

from sdkgen.linediff.results import FileDiff
from sdkgen.report.diff_text import hunks_text
from sdkgen.report.disclosures import warning_sentence
from sdkgen.report.page_assets import page_script, page_style
from sdkgen.report.wording import counted, one_line
from sdkgen.support import progress
from sdkgen.support.data import data_folder
from sdkgen.support.parallel import available_cores
from sdkgen.support.search import count

_PACK_BYTES = 1 << 20
_COMPRESSION_LEVEL = 5  # past this, packs shrink little and take much longer


class DrawnHunks(msgspec.Struct, omit_defaults=True):
    """A file's hunks, folded or not."""

    added: int
    removed: int
    lines: int
    place: tuple[int, int, int]  # their pack, and where they start and end there
    remarks: list[str] = []


class PageFile(msgspec.Struct, omit_defaults=True, rename="camel"):
    """A file as the page's script gets it."""

    path: str
    status: str
    plain: DrawnHunks
    folded: DrawnHunks | None | msgspec.UnsetType = msgspec.UNSET  # unset without churn; None if all is churn
    old_path: str | None = None  # these two only if it was renamed
    title: str | None = None
    unexplained: bool = False


def page_file(file: FileDiff, plain: DrawnHunks, status: str = "") -> PageFile:
    entry = PageFile(one_line(file.path), status or file.status, plain)
    if file.old_path and file.old_path != file.path:
        entry.old_path, entry.title = one_line(file.old_path), one_line(file.title)
    return entry


def under_headings(files: Mapping[str, FileDiff]) -> bytes:
    """Several sets of hunks for one card. lines.js reads a line that starts with `#` as a heading."""
    return b"".join(f"#{heading}\n".encode() + file.unified for heading, file in files.items())


class Packs:
    """Collects the hunks of a page."""

    def __init__(self, jobs: int | None = None) -> None:
        self._jobs = jobs
        self._packs: list[list[bytes]] = [[]]
        self._size = 0  # of the last

    def add(self, file: FileDiff, remarks: Sequence[str] = ()) -> DrawnHunks:
        hunks = hunks_text(file)
        if self._size and self._size + len(hunks) > _PACK_BYTES:
            self._packs.append([])
            self._size = 0
        self._packs[-1].append(hunks)
        start, self._size = self._size, self._size + len(hunks)
        return DrawnHunks(
            added=file.added,
            removed=file.removed,
            lines=count(hunks, b"\n"),
            place=(len(self._packs) - 1, start, self._size),
            remarks=[one_line(remark) for remark in (*remarks, *file.remarks)],
        )

    def finished(self) -> list[str]:
        packed = []
        with ThreadPoolExecutor(self._jobs or available_cores()) as threads:  # libdeflate releases the GIL
            for pack in threads.map(_packed, self._packs):
                packed.append(pack)
                progress.report("Packing", len(packed), len(self._packs))
        return packed


def _packed(hunks: list[bytes]) -> str:
    return base64.b64encode(deflate.zlib_compress(b"".join(hunks), _COMPRESSION_LEVEL)).decode()


def render_page(template: str, packs: Packs, files: list[PageFile], **context: Any) -> str:
    folder = data_folder("templates") / "report"
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        finalize=lambda value: one_line(value) if type(value) is str else value,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=counted, prose=_prose, number="{:,}".format, warning_sentence=warning_sentence
    )
    script, style = page_script(folder), page_style(folder)
    files = sorted(files, key=lambda file: (not file.unexplained, file.path.rpartition("/")[0].split("/")))
    packed = packs.finished()
    # "Viewed" marks are kept under this name, so they outlive neither side's content.
    identity = hashlib.sha256(msgspec.json.encode([files, packed])).hexdigest()[:16]
    data = msgspec.json.encode({"identity": identity, "files": files}).decode()
    return environment.get_template(template).render(
        script=Markup(script),
        style=Markup(style),
        policy=f"default-src 'none'; script-src {_allowed(script)}; style-src {_allowed(style)}",
        data=Markup(data.replace("<", "\\u003c")),
        packs=map(Markup, packed),
        has_files=bool(files),
        **context,
    )


def _allowed(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"


def _prose(text: str) -> Markup:
    return Markup(re.sub("`([^`]+)`", r"<code>\1</code>", str(escape(one_line(text)))))
