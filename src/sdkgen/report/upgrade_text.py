"""An upgrade's findings for a terminal, and the sentences that its other reports share."""

from collections import Counter
from collections.abc import Iterator
from unicodedata import combining, east_asian_width

import click

from sdkgen.api.results import Effect
from sdkgen.report.wording import counted, one_line
from sdkgen.upgrading.choosing import Skipped
from sdkgen.upgrading.outcome import BREAKING, ComparedSdk, Upgrade
from sdkgen.upgrading.results import UseFinding

_TAB = "    "
_SHOWN_AROUND = 100  # characters of a long line, on each side of the fault


def upgrade_text(result: Upgrade, colour: bool = False, show_install: bool = False) -> str:
    def styled(text: str, fg: str | None = None, bold: bool | None = None, dim: bool | None = None) -> str:
        return click.style(one_line(text), fg=fg, bold=bold, dim=dim) if colour else one_line(text)

    def entry(finding: UseFinding) -> Iterator[str]:
        tint = "red" if finding.effect in BREAKING else "yellow"
        effect, rule = styled(finding.effect, tint, bold=True), styled(f"[{finding.rule}]", dim=True)
        yield f"{styled(place(finding), bold=True)}: {effect}: {styled(finding.message)} {rule}"
        margin = " " * len(str(finding.line))
        if finding.source_line:
            before, fault, after = _parts(finding)
            yield f"{styled(f'  {finding.line} |', 'blue')} {before}{fault}{after}"
            carets = " " * _width(before) + "^" * max(_width(fault), 1)
            yield f"{styled(f'  {margin} |', 'blue')} {styled(carets, tint, bold=True)}"
        yield from (f"  {margin} {styled('=', 'blue')} {styled(line)}" for line in remedies(finding))

    def listing(heading: str, lines: list[str]) -> list[str]:
        return [styled(heading, bold=True), *(styled(f"  {line}") for line in lines)] if lines else []

    fixes = [f"{place(each)}: {each.fix.summary}" for each in result.fixed if each.fix]
    unparsed = [
        f"{each.file}{f':{each.line}' if each.line else ''}: {each.reason}" for each in result.unparsed
    ]
    installing = [f"Put the new version in {', '.join(result.pinned_in)}."] * bool(result.pinned_in)
    installing += [f"To install: {result.install}"] * bool(result.install)
    blocks = [
        [styled(taken(package), bold=True) for package in result.packages]
        + [styled(passed_over(each), "yellow" if each.needs_attention else None) for each in result.skipped],
        listing("Fixed:", fixes),
        [styled("Left for you:", bold=True)] if fixes and result.left else [],
        *(list(entry(finding)) for finding in result.left),
        listing(
            "Unfollowed, so check these by hand:",
            [f"{u.file}:{u.line}: {u.reason}" for u in result.unfollowed],
        ),
        listing("Not checked:", unparsed),
        [styled(line) for line in summary(result) + installing * show_install],
    ]
    return "\n\n".join("\n".join(block) for block in blocks if block) + "\n"


def upgrade_outline(result: Upgrade) -> str:
    """What goes with a patch."""
    lines = [*map(taken, result.packages), *map(passed_over, result.skipped), *summary(result)]
    return "\n".join(map(one_line, lines))


def passed_over(skipped: Skipped) -> str:
    return f"{skipped.name}: not compared: {skipped.reason}"


def taken(package: ComparedSdk) -> str:
    """Which versions were compared, and where they are from unless that is plain."""

    def side(version: str, source: str) -> str:
        is_plain = version and source.lower().replace("_", "-") == f"{package.name}=={version}"
        return version if is_plain else f"{version} ({source})" if version else source

    return f"{package.name} {side(package.old, package.old_source)} → {side(package.new, package.new_source)}"


def place(finding: UseFinding) -> str:
    return f"{finding.file}:{finding.line}:{finding.column}"


def remedies(finding: UseFinding) -> list[str]:
    """What to write instead."""
    lines = [f"help: {' '.join(finding.advice.split())}"] if finding.advice else []
    if finding.fix:
        lines.append(f"{'fix' if finding.fix.safe else 'unsafe fix'}: {finding.fix.summary}")
    return lines


def summary(result: Upgrade) -> list[str]:
    if not result.packages:
        return [
            "No SDK changes, so nothing was checked."
            if result.skipped
            else "The program uses no provider SDK."
        ]
    counts = Counter(finding.effect for finding in result.left)
    breaking = sum(counts[effect] for effect in BREAKING)
    effects = ", ".join(
        f"{counts[effect]:,} {effect}" for effect in Effect if effect in BREAKING and counts[effect]
    )
    others = {
        "warning": len(result.left) - breaking,
        "unfollowed place": len(result.unfollowed),
        "unchecked file": len(result.unparsed),
        "unchecked SDK": sum(each.needs_attention for each in result.skipped),
        "ignored finding": result.ignored,
    }
    parts = [f"{counted(breaking, 'breaking finding')} ({effects})" if breaking else "No breaking finding"]
    parts[0] += " left" * bool(result.fixed) + f" in {counted(result.checked, 'file')}"
    parts += [counted(count, noun) for noun, count in others.items() if count]
    lines = [f"Fixed {len(result.fixed):,} in {counted(len(result.edits), 'file')}."] if result.fixed else []
    lines.append("; ".join(parts) + ".")
    safe = Counter(finding.fix.safe for finding in result.left if finding.fix)
    offers = [
        f"`--fix{' --unsafe' * (not kind)}` fixes {safe[kind]:,}" for kind in (True, False) if safe[kind]
    ]
    return lines + [", and ".join(offers) + " more" * (len(offers) > 1) + "."] * bool(offers)


def _parts(finding: UseFinding) -> tuple[str, str, str]:
    """The line before, at and after the fault, as it is shown."""
    line, start, end = finding.source_line, finding.column - 1, max(finding.end_column, finding.column) - 1
    before, fault, after = line[:start], line[start:end], line[end:].rstrip()
    if len(before) > _SHOWN_AROUND:
        before = "…" + before[-_SHOWN_AROUND:]
    if len(fault) > _SHOWN_AROUND:
        fault, after = fault[:_SHOWN_AROUND], "…"
    if len(after) > _SHOWN_AROUND:
        after = after[:_SHOWN_AROUND] + "…"
    before, fault, after = (one_line(part).replace("\t", _TAB) for part in (before, fault, after))
    return before, fault, after


def _width(text: str) -> int:
    """In a terminal's cells."""
    if text.isascii():
        return len(text)
    return sum(0 if combining(each) else 2 if east_asian_width(each) in ("W", "F") else 1 for each in text)
