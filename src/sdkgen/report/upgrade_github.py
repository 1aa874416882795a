"""An upgrade's findings as annotations on a pull request."""

from collections.abc import Iterator

from sdkgen.report.github import annotation
from sdkgen.report.upgrade_text import remedies, summary, taken
from sdkgen.upgrading.outcome import BREAKING, Upgrade


def upgrade_github(result: Upgrade) -> str:
    return "".join(f"{line}\n" for line in _annotations(result))


def _annotations(result: Upgrade) -> Iterator[str]:
    for finding in result.left:
        yield annotation(
            "error" if finding.effect in BREAKING else "warning",
            "\n".join([finding.message, *remedies(finding)]),
            title=f"{finding.effect}: {finding.rule}",
            file=finding.file,
            line=finding.line,
            columns=(finding.column, finding.end_column),
        )
    for file, line, reason in result.unparsed:
        yield annotation("warning", reason, title="not checked", file=file, line=line)
    for each in result.skipped:
        if each.needs_attention:
            yield annotation("warning", each.reason, title=f"{each.name} was not compared")
    for place in result.unfollowed:
        yield annotation("notice", place.reason, title="unfollowed", file=place.file, line=place.line)
    yield annotation(
        "notice", "\n".join([*map(taken, result.packages), *summary(result)]), title="sdkgen upgrade"
    )
