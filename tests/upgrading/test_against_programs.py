"""The findings and fixes for a random change and a program in random styles, checked by running it.

`SDKGEN_SEEDS=7,100:600 pytest tests/upgrading/test_against_programs.py` tries other seeds.
"""

import json
import os
from contextlib import suppress
from functools import cache
from random import Random

import pytest
from support.mock_provider import Provider, revealed
from support.program_styles import restyled
from support.running import write_tree
from support.schema_changes import draw_pair
from support.sdks import from_parts
from support.upgrade_programs import PRELUDE, Version, draw_program, never_broken, run_statements, what_breaks

from sdkgen.api.pairing import Comparison
from sdkgen.api.sides import open_surfaces
from sdkgen.program.project import Project
from sdkgen.program.source import source_file
from sdkgen.upgrading.analysis import find, fix

_RANGES = [
    each.split(":") for each in os.environ.get("SDKGEN_SEEDS", "0:5,60,71,73,119,141,180,195").split(",")
]
SEEDS = [seed for ends in _RANGES for seed in (range(*map(int, ends)) if ends[1:] else [int(ends[0])])]
MOST = 40  # statements for each seed
EXPORT = "\npulumi.export('result', result)\n"  # what the runner does with it


def harmed(analysis):
    """A lost alias is only a warning: a stack that ran on the old version no longer needs it."""
    found = (f for f in analysis.findings if f.effect in ("crashes", "deploys") or f.rule == "alias-removed")
    return {each.file: each.message for each in found}


def is_moot(source, message):
    """A provider's input is one JSON text: any other secret in it hides it, and no type is checked."""
    return "Provider" in source and ("no longer secret" in message or "belongs to something else" in message)


def leaves(value):
    """What was meant, whatever the keys and lists around it."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return sorted(leaf for part in parts for leaf in leaves(part))
    with suppress(TypeError, ValueError):
        return leaves(json.loads(value))  # a provider's inputs are JSON text
    return [repr(float(value) if type(value) is int else value)]


def meaning(run):
    sent = [revealed(each.get("inputs", each.get("args"))) for each in run["resources"] + run["calls"]]
    return leaves(sent), run["error"]


@pytest.mark.parametrize("seed", SEEDS)
def test_findings_and_fixes_are_what_a_run_shows(seed, tmp_path):
    random = Random(seed)
    old, new, change = draw_pair(random)
    while "download_url" in change:  # a change of the package, and of no line of a program
        old, new, change = draw_pair(random)
    release = random.choice([None, None, "3.185"])
    sdks = [from_parts(release, **schema) for schema in (old, new)]
    folders = map(write_tree, sdks, (tmp_path / "old", tmp_path / "new"))
    before, after = map(Version, (old, new), folders)
    in_style = cache(lambda source: restyled(source, random))
    drawn = draw_program(old, random)
    kept = set(random.sample(sources := sorted({each.source for each in drawn}), min(len(sources), MOST)))
    statements = [each._replace(source=in_style(each.source)) for each in drawn if each.source in kept]
    outcomes = what_breaks(statements, before, after)
    assert len(outcomes) > len(statements) / 3, "too little of the program works on the old version"

    # One source is run with more and fewer outputs, and is broken if any of those runs is.
    broken = {each.source: how for each, how in outcomes.items() if how}
    working = {each.source: each for each in reversed(outcomes)}
    files = {f"s{number}.py": source for number, source in enumerate(working)}
    project = Project(
        source_file(file, (PRELUDE + source + EXPORT).encode()) for file, source in files.items()
    )
    upgrades = [Comparison(*open_surfaces(*sdks))]
    analysis = find(project, upgrades)
    found = {files[file]: message for file, message in harmed(analysis).items()}
    # Python does not show whether an `Any` is a union, on which upstream's result classes raise.
    doubted = {files[each.file] for each in analysis.unfollowed if "unless it is a dict" in each.reason}
    # That a provider answers with another value need not break a program, though a finding may say so.
    failing = {each.source: how for each, how in outcomes.items() if how and not how.startswith("reads")}
    assert (
        shortest({source: failing[source] for source in failing.keys() - found.keys() - doubted}) is None
    ), change
    unproved = [
        working[source] for source, why in found.items() if source not in broken and not is_moot(source, why)
    ]
    assert (
        shortest({each.source: found[each.source] for each in never_broken(unproved, before, after)}) is None
    ), change

    outcome = fix(project, upgrades)
    assert fix(project.with_contents(outcome.contents), upgrades).contents == {}
    left = harmed(outcome.left)
    fixed = {
        working[files[file]]: content.decode().removeprefix(PRELUDE).removesuffix(EXPORT)
        for file, content in outcome.contents.items()
        if file not in left
    }
    provider = Provider(new, new)
    [was] = run_statements(list(fixed), [(before, Provider(old, new))]) if fixed else [[]]
    [now] = (
        run_statements([each._replace(source=fixed[each]) for each in fixed], [(after, provider)])
        if fixed
        else [[]]
    )
    wrong = {
        source: (provider.refusal(second), meaning(first), meaning(second))
        for source, first, second in zip(fixed.values(), was, now, strict=True)
        if meaning(first) != meaning(second) or provider.refusal(second)
    }
    assert shortest(wrong) is None, change


def shortest(cases):
    return min(cases.items(), key=lambda case: len(case[0]), default=None)
