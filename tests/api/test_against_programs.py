"""The verdict on a random change, checked by running a program on both versions.

`SDKGEN_SEEDS=100:600 pytest tests/api/test_against_programs.py` tries other seeds.
"""

import os
from random import Random

import pytest
from support.running import write_tree
from support.schema_changes import draw_pair
from support.sdks import finely_split, from_parts
from support.upgrade_programs import Version, draw_program, what_breaks

from sdkgen.api.compare import compare

SEEDS = range(*map(int, os.environ.get("SDKGEN_SEEDS", "0:10").split(":")))


def harmful(report):
    return [finding for finding in report.findings if finding.effect in ("crashes", "deploys")]


def concerns(finding, statement):
    """What several resources or functions share is listed under its module, and may concern any of them."""
    names = {name.rpartition(".")[2] for name in (finding.group, statement.subject)}
    return len(names) == 1 or not names <= {"Box", "Gate", "Provider", "get_box", "reboot", "config"}


@pytest.mark.parametrize("seed", SEEDS)
def test_the_verdict_is_what_a_program_shows(seed, tmp_path):
    random = Random(seed)
    old, new, change = draw_pair(random)
    release = random.choice([None, None, "3.185"])
    sdks = [from_parts(release, **schema) for schema in (old, new)]
    laid_out = map(finely_split, sdks) if seed % 2 else sdks  # half of the seeds run in each layout
    folders = map(write_tree, laid_out, (tmp_path / "old", tmp_path / "new"))
    versions = map(Version, (old, new), folders)
    statements = draw_program(old, random)
    outcomes = what_breaks(statements, *versions)
    assert len(outcomes) > len(statements) / 3, "too little of the program works on the old version"
    broken = {statement: how for statement, how in outcomes.items() if how}

    found = harmful(compare(*sdks, with_schemas=True))
    missed = {
        each.source: how
        for each, how in broken.items()
        if not any(concerns(finding, each) for finding in found)
    }
    assert missed == {}, change

    shown_by_python = [finding for finding in harmful(compare(*sdks)) if finding.severity == "breaking"]
    false_alarms = [
        finding.message for finding in shown_by_python if not any(concerns(finding, each) for each in broken)
    ]
    assert false_alarms == [], change
