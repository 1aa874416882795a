"""The tables of docs/api-rules.md. `python -m sdkgen.report.rule_tables docs/api-rules.md` refreshes them."""

import sys
from pathlib import Path

from sdkgen.api.rules import RULES, SECTIONS

MARK = "<!-- Written from the rules by `python -m sdkgen.report.rule_tables docs/api-rules.md`. -->\n"


def refreshed(page: str) -> str:
    """`page` with all that follows the mark written anew."""
    lines = []
    for section in SECTIONS:
        lines += [
            "",
            f"### {section.__doc__}".rstrip("."),
            "",
            "| Rule | Severity | Effect | Meaning |",
            "|---|---|---|---|",
        ]
        rules = (rule for rule in RULES.values() if rule.judge.__module__ == section.__name__)
        lines += [
            f"| `{rule.id}` | {rule.severity} | {' or '.join(rule.effects)} | {rule.reason} |"
            for rule in rules
        ]
    return page[: page.index(MARK)] + MARK + "\n".join(lines) + "\n"


if __name__ == "__main__":
    path = Path(sys.argv[1])
    path.write_text(refreshed(path.read_text(encoding="utf-8")), encoding="utf-8", newline="\n")
