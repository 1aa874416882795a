"""What every format says about an API report and its findings."""

from sdkgen.api.results import ApiReport, Effect, Finding, Severity
from sdkgen.report.condensed import ModuleFinding
from sdkgen.report.disclosures import scope
from sdkgen.report.wording import counted

HEADINGS = {Severity.BREAKING: "Breaking", Severity.WARNING: "Warnings", Severity.INFO: "Other changes"}
UNSEEN = "Changes inside the provider's binary are not seen."
_UPGRADE = "To see only what affects your program, run `sdkgen upgrade --from OLD --to NEW` in its folder."
_MANY_FINDINGS = 25


def verdict(report: ApiReport, is_partial: bool = False) -> str:
    """One line that sums the report up."""
    counts = [f"{count} {severity}" for severity in Severity if (count := report.count(severity))]
    found = (", ".join(counts) or "no API change") + scope(is_partial)
    if report.ignored:
        found += f" ({report.ignored} ignored)"
    return f"{found[0].upper()}{found[1:]}. Version bump: {bump(report, is_partial)}."


def bump(report: ApiReport, is_partial: bool = False) -> str:
    if not report.not_compared and not is_partial:
        return report.bump
    least = {"major": "major", "none": "unknown"}.get(report.bump, f"at least {report.bump}")
    unread = f"; {counted(len(report.not_compared), 'file')} not compared" if report.not_compared else ""
    return least + unread


def remarks(report: ApiReport) -> list[str]:
    """The sentences that follow the verdict of a condensed report."""
    sentences = [UNSEEN] if report.has_provider else []
    if replaced := sum(each.replaces for each in report.findings if isinstance(each, ModuleFinding)):
        sentences.append(
            f"A module that is gone counts once. `--format json` has the {replaced:,} findings about members."
        )
    is_harmful = any(finding.severity is not Severity.INFO for finding in report.findings)
    if report.has_provider and is_harmful and len(report.findings) + replaced > _MANY_FINDINGS:
        sentences.append(_UPGRADE)
    return sentences


def tags(finding: Finding) -> str:
    """The rule, and the effect if there is one."""
    return finding.rule if finding.effect is Effect.NONE else f"{finding.rule}, {finding.effect}"


def doubt(finding: Finding) -> str:
    """Empty unless a guess is behind it."""
    return "" if finding.certain else "a guess" if finding.successor else "if the guessed successor is right"


def where(finding: Finding) -> str:
    """Its place in the new version, or else in the old."""
    if not finding.places:
        return ""
    place = finding.places[-1]
    return f"{place.file}:{place.line}{' (old)' if place.side == 'old' else ''}"


def is_widespread_warning(finding: Finding) -> bool:
    """It stands under the package's own name, so only `also` says which resources are meant."""
    return finding.severity is Severity.WARNING and "." not in finding.group and bool(finding.also)
