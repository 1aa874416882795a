"""API findings as Markdown: in as much detail as there is room for, and shortened before any is dropped."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from sdkgen.api.results import ApiReport, Finding, Severity
from sdkgen.report import api_wording as words
from sdkgen.report.condensed import by_group, by_module
from sdkgen.report.markdown import MOST_OPEN_ROWS, Section, code, prose, size_of


class _Form(NamedTuple):
    entries: Callable[[Sequence[Finding]], Iterable[str]]
    noun: str  # what one entry stands for
    left_out: str = ""


def findings_sections(report: ApiReport, room: int) -> list[Section]:
    """Breaking changes and warnings share `room`, and the other changes get half of what they leave."""
    breaking, warnings, others = (
        _Listing(severity, [each for each in report.findings if each.severity is severity])
        for severity in Severity
    )
    # Warnings give way first, and are never more than one form shorter.
    for step in range(2 * len(_FORMS) - 1):
        sections = [breaking.section(_FORMS[step // 2]), warnings.section(_FORMS[(step + 1) // 2])]
        if size_of(sections) <= room:
            break
    sections.append(_also_warned(warnings.findings))
    room = (room - size_of(sections)) // 2
    for form in _FORMS:
        if size_of([rest := others.section(form)]) <= room:
            break
    return [*sections, rest]


class _Listing(NamedTuple):
    severity: Severity
    findings: Sequence[Finding]

    def section(self, form: _Form) -> Section:
        entries = list(form.entries(self.findings))
        return Section(
            f"{words.HEADINGS[self.severity]} ({len(self.findings):,})",
            entries,
            len(entries),
            form.noun,
            collapsed=self.severity is Severity.INFO and len(self.findings) > MOST_OPEN_ROWS,
            note=form.left_out and f"_Left out to fit a comment: {form.left_out}._",
        )


def _in_full(findings: Sequence[Finding]) -> Iterator[str]:
    return _sentences(findings, _details)


def _sentences(
    findings: Sequence[Finding], details: Callable[[Finding], str] = lambda _: ""
) -> Iterator[str]:
    for group, listed in by_group(findings).items():
        heading = f"- **{code(group)}**\n"
        for finding in listed:
            yield f"{heading}  - {prose(finding.message)}{details(finding)}"
            heading = ""


def _details(finding: Finding) -> str:
    values = (("before", finding.old), ("after", finding.new), ("successor", finding.successor))
    lines = "".join(f"\n    - {when}: {code(value)}" for when, value in values if value is not None)
    place = code(words.where(finding)) if finding.places and finding.severity is not Severity.INFO else ""
    return f" <sub>{', '.join(filter(None, (words.tags(finding), words.doubt(finding), place)))}</sub>{lines}"


def _members(findings: Sequence[Finding]) -> Iterator[str]:
    """A line for each resource or function, with the names that each rule found."""
    for group, listed in by_group(findings).items():
        by_rule: dict[str, dict[str, None]] = {}
        for finding in listed:
            names = by_rule.setdefault(finding.rule, {})
            if finding.path != group:
                names[code(finding.path.rpartition(".")[2])] = None
        rules = "; ".join(f"{rule} {', '.join(names)}".rstrip() for rule, names in by_rule.items())
        yield f"- **{code(group)}** ({len(listed):,}): {rules}"


def _names(findings: Sequence[Finding]) -> Iterator[str]:
    """A line for each module, with its resources and functions."""
    for module, listed in by_module(findings).items():
        groups = by_group(listed).items()
        names = (f"{code(name.removeprefix(f'{module}.'))} ({len(each):,})" for name, each in groups)
        yield f"- **{code(module)}**: {', '.join(names)}"


def _modules(findings: Sequence[Finding]) -> Iterator[str]:
    return (f"- {code(module)} ({len(listed):,})" for module, listed in by_module(findings).items())


def _also_warned(warnings: Iterable[Finding]) -> Section:
    entries = [
        f"- {prose(finding.message)}: "
        + ", ".join(code(path.partition(".")[2]) for path in (finding.path, *finding.also))
        for finding in warnings
        if words.is_widespread_warning(finding)
    ]
    return Section("Where the widespread warnings apply", entries, len(entries), "warning", collapsed=True)


_FORMS = (
    _Form(_in_full, "finding"),
    _Form(_sentences, "finding", "each finding's rule, effect, place and values"),
    _Form(_members, "name", "all but each finding's rule and name"),
    _Form(_names, "module", "all but the names, each with its count of findings"),
    _Form(_modules, "module", "all but the modules, each with its count of findings"),
)
