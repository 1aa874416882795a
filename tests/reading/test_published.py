"""Releases from 2021 to 2025: all of each is read, and the report lacks nothing that importing them shows."""

import json
import re
import subprocess
import sys

import pytest
from support import corpus, imported_api
from support.running import write_tree

import sdkgen
from sdkgen.sdk import utilities
from sdkgen.sdk.model import open_sdk
from sdkgen.tree import open_tree

pytestmark = pytest.mark.conformance

PAIRS = [
    ("aws", "5.42.0", "6.83.0"),
    ("aws", "6.50.0", "6.83.0"),
    ("tls", "4.11.1", "5.0.0"),
    ("cloudinit", "1.4.4", "1.4.5"),
    ("github", "4.0.0", "6.3.1"),
    ("azuread", "4.0.0", "5.43.0"),
    ("cloudflare", "4.0.0", "5.14.0"),
    ("tls", "4.0.0", "5.0.0"),
]
# One release for each `_utilities.py` before 3.148, oldest first.
UTILITIES = [
    "random==4.0.0",
    "github==4.1.0",
    "azuread==5.0.0",
    "eks==0.37.1",
    "cloudinit==1.3.0",
    "command==0.4.1",
    "github==5.22.0a1698202303",
    "random==4.15.0",
    "cloudflare==5.20.0",
    "github==6.0.0",
    "cloudinit==1.4.4",
    "command==1.0.1",
    "github==6.3.1",
    "cloudinit==1.4.8",
]


def published(name, version):
    return open_tree(corpus.wheel(f"pulumi-{name}=={version}"))


def imported(tree, package, folder):
    command = [sys.executable, "-I", "-B", imported_api.__file__, write_tree(tree, folder), package]
    process = subprocess.run(command, capture_output=True, text=True)
    assert process.returncode == 0, process.stderr
    return json.loads(process.stdout)


def one_name_for_a_type(path):
    """The report names one of a type's classes for a change to all of them."""
    return re.sub(r"(Args|Result)(?=\.|$)", "", path.replace(".outputs.", "."))


def unreported(old, new, reported):
    """What is gone, but for the parts of what is reported, and the types that went with a reported use."""
    uses = {}
    for owner, entry in old.items():
        for member, types in entry["members"].items():
            for name in types:
                uses.setdefault(name, set()).add((owner, member.split()[1]))

    paths = set(map(one_name_for_a_type, reported))

    def is_member_reported(owner, member):
        return any(
            one_name_for_a_type(f"{name}.{member}") in paths for name in (owner, old[owner]["part_of"])
        )

    def is_reported(name, seen=frozenset()):
        whole = old[name]["part_of"]
        if name in reported or one_name_for_a_type(whole) in paths:
            return True
        return name not in seen and any(
            is_member_reported(owner, member) or (owner not in new and is_reported(owner, seen | {name}))
            for owner, member in uses.get(whole, ())
        )

    for name, entry in old.items():
        if name not in new:
            yield from [] if is_reported(name) else [name]
            continue
        for member in entry["members"].keys() - new[name]["members"].keys():
            if not is_member_reported(name, member.split()[1]):
                yield f"{name}: {member}"


@pytest.mark.parametrize(("name", "before", "after"), PAIRS)
def test_the_report_lacks_nothing_that_vanished(tmp_path, name, before, after):
    trees = {version: published(name, version) for version in (before, after)}
    report = sdkgen.diff(*trees.values(), api=True).api
    assert report.not_compared == ()

    old, new = (imported(tree, f"pulumi_{name}", tmp_path / version) for version, tree in trees.items())
    harmful = [finding for finding in report.findings if finding.severity != "info"]
    reported = {path for finding in harmful for path in (finding.path, *finding.also)}
    assert sorted(unreported(old, new, reported)) == []
    assert name == "cloudinit" or any(unreported(old, new, set()))


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("random", "4.0.0", "4.8.2"),
        ("random", "4.16.0", "4.16.4"),
        ("cloudinit", "1.4.1", "1.4.5"),
        ("github", "5.19.0", "5.20.0"),
        ("github", "5.21.0", "5.22.0"),
    ],
)
def test_a_change_of_generator_alone_has_no_finding(name, before, after):
    report = sdkgen.diff(published(name, before), published(name, after), api=True).api
    assert (report.findings, report.not_compared) == ((), ())


def test_every_old_utilities_module_is_known():
    sdks = [open_sdk(published(*release.split("=="))) for release in UTILITIES]
    known = [utilities.recognise(sdk.module("_utilities").source).revision for sdk in sdks]
    assert known == sorted(set(known))


@pytest.mark.parametrize("release", ["random==4.17.0", "github==6.5.0"])
def test_the_oldest_dialect_gives_published_bytes(release):
    audit = sdkgen.audit(published(*release.split("==")))
    assert (audit.clean, audit.dialect) == (True, "3.143")
