"""An audit as one HTML page."""

from sdkgen.accounting.result import NOT_COVERED, NOTICE_TITLES, Audit, AuditedFile
from sdkgen.linediff.results import FileDiff
from sdkgen.report.page import Packs, page_file, render_page


def audit_html(audit: Audit) -> str:
    packs = Packs()
    files = []
    for file in audit.findings:
        lines = _lines(file)
        files.append(page_file(lines, packs.add(lines, file.reasons), file.status))
    notices = {
        title: [each for each in audit.notices if each.kind == kind] for kind, title in NOTICE_TITLES.items()
    }
    return render_page(
        "audit.html.jinja",
        packs,
        files,
        can_fold=False,
        audit=audit,
        notices=notices,
        not_covered=NOT_COVERED,
    )


def _lines(file: AuditedFile) -> FileDiff:
    """Where no line differs from the generator's, the whole text is one hunk of context."""
    diff = file.diff or FileDiff(file.path, file.path, "changed")
    if not file.text:
        return diff
    lines = file.text.removesuffix(b"\n").split(b"\n")
    header = b"@@ -1,%d +1,%d @@\n" % (len(lines), len(lines))
    return diff._replace(unified=header + b"".join(b" %b\n" % line for line in lines))
