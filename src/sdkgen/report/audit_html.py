"""An audit as one HTML page."""

from sdkgen.accounting.result import NOT_COVERED, NOTICE_TITLES, Audit
from sdkgen.linediff.results import FileDiff
from sdkgen.report.page import Packs, render_page


def audit_html(audit: Audit) -> str:
    packs = Packs()
    rows = [
        packs.row(file.diff or FileDiff(file.path, file.path, "changed"), file.status, file.reasons)
        for file in audit.findings
    ]
    notices = {
        title: [each for each in audit.notices if each.kind == kind] for kind, title in NOTICE_TITLES.items()
    }
    return render_page(
        "audit.html.jinja", packs, rows, None, audit=audit, notices=notices, not_covered=NOT_COVERED
    )
