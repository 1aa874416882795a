"""The provider's keys in a stack's settings."""

import json

import pytest
from support.archives import write_folder

import sdkgen

BEFORE = """\
# The stack.
config:
  shop:legacy: not the provider's
  acme:region: here
  "acme:assumeRole": # who deploys
    arn: a  # which
    token:
      secure: v1:hunter2
  acme:zone: a,b
  acme:hosts: [ 'one' ]
  acme:retries: "3"
  acme:endpoints:
  - url: u
  acme:proxy: {url: hunter2, portNumber: 80}
  acme:legacy: hunter2
"""
AFTER = """\
# The stack.
config:
  shop:legacy: not the provider's
  acme:region: here
  "acme:assumeRoles": # who deploys
  - arn: a  # which
    token:
      secure: v1:hunter2
  acme:zone: ["a,b"]
  acme:hosts: 'one'
  acme:retries: "3"
  acme:endpoints:
    url: u
  acme:proxy: {url: hunter2, portNumbers: [80]}
  acme:legacy: hunter2
"""


@pytest.fixture
def stack(project):
    return project / "Pulumi.dev.yaml"


def test_each_key_is_found_at_its_place(stack, sides):
    stack.write_text(BEFORE)
    result = sdkgen.upgrade(**sides)
    assert [(each.line, each.column, each.effect, each.rule) for each in result.findings] == [
        (5, 3, "crashes", "property-renamed"),
        (9, 3, "crashes", "single-became-list"),
        (10, 3, "crashes", "list-became-single"),
        (12, 3, "crashes", "list-became-single"),
        (14, 30, "crashes", "property-renamed"),
        (15, 3, "crashes", "input-removed"),
        (4, 3, "none", "property-deprecated"),
    ]
    assert "hunter2" not in repr(result)


@pytest.mark.parametrize(
    ("encoding", "line_end"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_fixes_keep_the_rest_and_a_second_run_changes_nothing(stack, sides, encoding, line_end):
    stack.write_text(BEFORE, encoding, newline=line_end)
    result = sdkgen.upgrade(**sides, fix=True)
    assert stack.read_bytes() == AFTER.replace("\n", line_end).encode(encoding)
    assert (len(result.fixed), [each.line for each in result.left]) == (5, [15, 4])
    assert not sdkgen.upgrade(**sides, fix=True).edits
    assert sdkgen.upgrade(**sides, fix=True, unsafe=True).ok
    assert stack.read_text(encoding) == AFTER.removesuffix("  acme:legacy: hunter2\n")


@pytest.mark.parametrize(
    "setting",
    [
        "acme:assumeRole:\n    secure: v1:abc",
        "acme:zone: {secure: v1abc}",
        'acme:assumeRole: \'{"arn": "a"}\'',
        "acme:assumeRole: &role\n    arn: a\n  shop:role: *role",
        "acme:assumeRole: {arn: a}\n  acme:assumeRoles: []",
        "acme:hosts: [a, b]",
        "acme:hosts: [a,  # why\n    ]",
        "acme:zone: |\n    a",
        "acme:retries: many",
        "acme:legacy:\n    secure: v1:abc\n  shop:a: b",
    ],
)
def test_what_an_edit_could_spoil_is_left_to_a_person(stack, sides, setting):
    stack.write_text(f"config:\n  {setting}\n")
    result = sdkgen.upgrade(**sides, fix=True, unsafe=True)
    assert (result.edits, [(each.line, each.fix) for each in result.findings]) == ([], [(2, None)])


def test_an_encrypted_object_whose_keys_changed_is_unfollowed(stack, sides):
    stack.write_text("config:\n  acme:proxy:\n    secure: v1:abc\n")
    result = sdkgen.upgrade(**sides)
    assert (result.findings, [each.line for each in result.unfollowed]) == ([], [2])


def test_a_comment_silences_a_key(stack, sides):
    stack.write_text(
        "config:\n  acme:legacy: a  # sdkgen: ignore\n  acme:zone: a  # sdkgen: ignore[input-removed]\n"
    )
    result = sdkgen.upgrade(**sides)
    assert ([each.line for each in result.findings], result.ignored) == ([3], 1)


def test_the_projects_own_settings_and_a_folder_of_stacks(project, sides):
    settings = "runtime: python\nmain: app\nstackConfigDir: stacks\nconfig:\n  acme:zone:\n    value: a\n"
    write_folder(
        project, {"Pulumi.yaml": settings, "stacks/Pulumi.a.yml": "config:\n  acme:zone: b\n", "app/a.py": ""}
    )
    assert [each.file for each in sdkgen.upgrade("app", **sides, fix=True).fixed] == [
        "Pulumi.yaml",
        "stacks/Pulumi.a.yml",
    ]
    assert (project / "Pulumi.yaml").read_text().endswith("value: [a]\n")


def test_a_broken_file_is_named_and_not_quoted(stack, sides):
    stack.write_text("config:\n  acme:zone: a\n  acme:legacy: hunter2: b\n")
    assert sdkgen.upgrade(**sides).unparsed == [("Pulumi.dev.yaml", 3, "it is not valid YAML")]


def test_keys_that_became_required_and_values_that_are_gone(project, stack):
    for version, modes, required in (("1", ["fast", "slow"], []), ("2", ["fast"], ["id"])):
        text, mode, role = (
            {"type": "string"},
            {"$ref": "#/types/acme:index:Mode"},
            {"$ref": "#/types/acme:index:Role"},
        )
        settings = {"mode": mode, "roles": {"type": "object", "additionalProperties": role}, "id": text}
        types = {
            "acme:index:Mode": {"type": "string", "enum": [{"value": each} for each in modes]},
            "acme:index:Role": {
                "type": "object",
                "properties": {"id": text, "mode": mode},
                "required": required,
            },
        }
        provider = {"inputProperties": settings, "requiredInputs": required}
        schema = {"name": "acme", "version": f"{version}.0.0", "provider": provider, "types": types}
        (project / f"{version}.json").write_text(json.dumps(schema))
    roles = "  acme:roles:\n    a: {id: x, mode: slow}\n    b: {mode: fast}\n"
    stack.write_text("config:\n  acme:mode: fast\n" + roles)
    findings = sdkgen.upgrade(old="1.json", new="2.json").findings
    assert [(each.line, each.column, each.rule) for each in findings] == [
        (2, 3, "input-became-required"),
        (4, 16, "enum-member-removed"),
        (5, 9, "input-became-required"),
    ]


def test_an_esc_environment_is_unfollowed(stack, sides):
    stack.write_text("config:\n  shop:size: 1\nenvironment:\n  - shop/dev\n")
    [place] = sdkgen.upgrade(**sides).unfollowed
    assert (place.line, "ESC environment" in place.reason) == (3, True)
