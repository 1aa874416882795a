"""`--state`."""

import json

import pytest
from support.providers import run

import sdkgen

SECRET = {"4dabf18193072939515e22adb298388d": "1b47061264138c4ac30d75fd1eb44270", "plaintext": '"hunter2"'}


def resource(name, type_, **inputs):
    token = type_ if ":" in type_ else f"acme:index:{type_}"
    urn = f"urn:pulumi:hunter2::hunter2::{token}::{name}"
    return {"urn": urn, "type": token, "id": "hunter2", "inputs": inputs, "outputs": {"a": "hunter2"}}


@pytest.fixture
def state(project):
    resources = [
        resource("shop", "pulumi:pulumi:Stack"),
        resource("default_1_0_0", "pulumi:providers:acme", legacy="hunter2"),
        resource("gone::away", "Crate"),
        resource("read", "Crate") | {"external": True},
        resource("aliased", "Tin", lid="hunter2"),
        resource("by-default", "Box", size=1.0, label="hunter2"),
        resource("chosen", "Box", size=7, label=SECRET, disks=[{"kind": "hunter2"}]),
        resource("nested", "Box", size=7, disks=[{"kind": "hdd"}, {"kind": "hdd"}]),
        resource("secret", "Box", size=SECRET),
        resource("stray", "Unknown"),
    ]
    (project / "state.json").write_text(
        json.dumps({"version": 3, "deployment": {"resources": resources}}, indent=4)
    )
    return project / "state.json"


def test_vanishing_types_and_changed_defaults(state, sides):
    result = sdkgen.upgrade(**sides, state="state.json")
    named = [(each.message.split("`")[1], each.rule) for each in result.findings]
    changed = [(name, "default-changed") for name in ("by-default", "nested", "secret")]
    assert named == [("gone::away", "resource-removed"), *changed]
    assert all(each.effect == "deploys" and "pulumi preview" in each.advice for each in result.findings)
    assert "`disks.kind`" in result.findings[2].message
    assert "::gone::away" in state.read_text().splitlines()[result.findings[0].line - 1]
    assert ["stray" in each.reason for each in result.unfollowed] == [True]


@pytest.mark.parametrize("form", ["text", "json", "markdown", "github"])
def test_no_report_holds_a_value(state, sides, form):
    one_line = json.dumps(json.loads(state.read_text()))
    done = run(
        "upgrade",
        "--from",
        sides["old"],
        "--to",
        sides["new"],
        "--state",
        "-",
        "--format",
        form,
        input=one_line,
    )
    printed = done.stdout + done.stderr
    assert (done.exit_code, "by-default" in printed, "hunter2" in printed) == (1, True, False)


@pytest.mark.parametrize(
    "text",
    [
        '{"deployment": {"resources": [{"urn": "hunter2',
        '{"deployment": {"resources": [{"urn": "hunter2", "type": "hunter2"}]}}',
        '{"deployment": {"resources": "hunter2"}}',
        '["hunter2"]',
        '{"hunter2": 1}',
        "",
    ],
)
def test_no_error_holds_a_value(project, sides, text):
    (project / "state.json").write_text(text)
    done = run("upgrade", "--from", sides["old"], "--to", sides["new"], "--state", "state.json")
    assert (done.exit_code, "pulumi stack export" in done.stderr, "hunter2" in done.stderr) == (
        2,
        True,
        False,
    )
