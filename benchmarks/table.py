"""Rows and their figures as Markdown."""

from benchmarks.measuring import Figures
from benchmarks.rows import Row

COMPARED = ["Work", "sdkgen", "Compared with", "Ratio", "Target", "Aim", "Result"]
ALONE = ["Work", "sdkgen"]


def heading(title: str, columns: list[str]) -> str:
    return f"\n## {title}\n\n{_line(columns)}\n{_line(['---'] * len(columns))}"


def line(row: Row, columns: list[str], ours: Figures, baseline: Figures | None = None) -> str:
    targets = dict(_targets(row, ours, baseline))
    result = "**missed**" if not all(targets.values()) else "met" if targets else ""
    if result == "met" and row.aim and baseline.seconds / ours.seconds >= row.aim:
        result = "aim met"
    cells = [
        row.work,
        _figures(ours),
        f"{row.baseline.label}: {_figures(baseline)}" if baseline else "",
        _ratio(row, ours, baseline) if baseline else "",
        ", ".join(target if holds else f"**{target}**" for target, holds in targets.items()),
        f"{row.aim:g}x" if row.aim else "",
        result,
    ]
    return _line(cells[: len(columns)])


def failure(name: str, columns: list[str]) -> str:
    return _line([name, "**could not run**", *[""] * (len(columns) - 2)])


def _targets(row, ours, baseline):
    if row.at_least:
        yield f"{row.at_least:g}x as fast", baseline.seconds >= row.at_least * ours.seconds
    if row.within:
        yield f"within {row.within:.3g}x the time", ours.seconds <= row.within * baseline.seconds
    if row.memory_share:
        yield (
            f"within {row.memory_share:g}x the memory",
            ours.megabytes <= row.memory_share * baseline.megabytes,
        )
    if row.most_megabytes:
        yield f"under {row.most_megabytes:,} MB", ours.megabytes < row.most_megabytes
    if row.most_seconds:
        yield f"under {row.most_seconds:g} s", ours.seconds < row.most_seconds


def _ratio(row, ours, baseline):
    if row.within:
        return f"{ours.seconds / baseline.seconds:.2f}x the time"
    return f"{baseline.seconds / ours.seconds:.2f}x as fast"


def _figures(figures):
    digits = 3 if figures.seconds < 0.2 else 2 if figures.seconds < 10 else 1
    once = " (one run)" if figures.runs == 1 else ""
    return f"{figures.seconds:.{digits}f} s{once}, {figures.megabytes:,.0f} MB"


def _line(cells):
    return "| " + " | ".join(cells) + " |"
