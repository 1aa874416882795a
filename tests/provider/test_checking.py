"""`check` and `validate` in a provider's repository, and in its CI."""

import json
import os
from pathlib import Path

import pytest
from support.providers import run, write_schema

import sdkgen

BOX = Path("sdk/python/pulumi_acme/box.py")


@pytest.fixture(autouse=True)
def sdk(in_scratch):
    return sdkgen.generate(write_schema(Path("schema.json")), "sdk/python", version="1.0.0").path


def edit(path, old, new):
    """Gives the number of the first line that changes."""
    text = path.read_text()
    path.write_text(text.replace(old, new))
    return text[: text.index(old)].count("\n") + 1


def check(*options):
    return run("check", "schema.json", "sdk/python", *options)


@pytest.mark.parametrize(
    "glob", ["pyproject.toml", "*.toml", "/pyproject.toml", "./sdk/python/pyproject.toml"]
)
def test_an_excluded_file_may_drift_and_no_other(sdk, glob):
    edit(sdk / "pyproject.toml", "Boxes.", "Stale.")
    assert check().exit_code == 1
    result = check("--exclude", glob)
    assert result.exit_code == 0 and "Drifted, and excluded: pyproject.toml" in result.stdout
    BOX.unlink()
    assert [entry.path for entry in sdkgen.check("schema.json", sdk, exclude=[glob]).drift] == [
        "pulumi_acme/box.py"
    ]


def test_exclusions_add_up_and_cover_each_kind_of_drift():
    write_schema(Path("schema.json"), "index:Box", "index:Crate")
    Path("sdkgen.toml").write_text('exclude = ["net", "__init__.py"]')
    assert check().exit_code == 1
    result = check("--exclude", "crate.py")
    assert result.exit_code == 0 and "hand-written" not in result.stdout
    assert check("--exclude", "*").exit_code == 2


def test_an_sdk_of_upstreams_is_for_its_own_generator_to_mend(sdk):
    sdkgen.generate("schema.json", "up", dialect="3.220", tool_name="pulumi-language-python")
    header = Path("up/pulumi_acme/box.py").read_text().partition("import")[0]
    Path("up/pulumi_acme/_utilities.py").write_text(header + "import tomorrow\n")
    printed = run("check", "schema.json", "up").stdout
    assert "-import tomorrow\n" in printed and "sdkgen may be too old" in printed
    assert printed.index("rerun the generator that wrote it") < printed.index("sdkgen generate")

    BOX.unlink()
    assert "rerun" not in check().stdout


def test_check_as_json():
    clean = json.loads(check("--format", "json").stdout)
    assert (clean["ok"], clean["drift"], clean["detected"]) == (True, [], {"--version": "1.0.0"})
    line = edit(BOX, "Boxes.", "Crates.")
    result = run("check", "schema.json", "sdk/python/pulumi_acme", "--format", "json")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["format_version"], report["ok"]) == (1, 1, False)
    assert report["drift"] == [
        {"path": "pulumi_acme/box.py", "status": "edited", "remark": None, "file": str(BOX), "line": line}
    ]


def test_check_as_annotations_keeps_text_from_being_a_command():
    line = edit(BOX, "Boxes.", "100%\n::add-mask::secret\r::stop-commands::x")
    Path("sdk/python/pulumi_acme/provider.py").unlink()
    result = check("--format", "github")
    summary, edited, missing = result.stdout.splitlines()
    assert result.exit_code == 1
    assert summary.startswith("::error ") and "sdkgen generate" in summary
    assert edited.startswith(f"::error file={BOX},line={line},") and "100%25%0A" in edited
    assert missing.startswith("::error file=sdk/python/pulumi_acme/provider.py,title=missing")


WRONG = {
    "name": "acme",
    "keywords": ["\U0001f34e", "a\u2028b\x85"],
    "resources": {
        "acme:index:Fine": {"properties": {"a": {"type": "string"}}},
        "acme:net/v1:Rule": {
            "inputProperties": {"ports": {"type": "array"}},
            "requiredInputs": ["ports", "sise"],
        },
    },
}
WRONG_AS_YAML = """\
name: acme
resources:
  acme:net/v1:Rule:
    inputProperties:
      "ports": {type: array}
    requiredInputs:
      - ports
      - "sise"
"""


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.json", json.dumps(WRONG, indent=2)),
        ("a.json", "\ufeff" + json.dumps(WRONG, indent="\t").replace("\n", "\r\n")),
        ("a.json", json.dumps(WRONG, indent=2, ensure_ascii=False)),
        ("a.yaml", WRONG_AS_YAML),
    ],
    ids=["JSON", "as Windows saves it", "unescaped", "YAML"],
)
def test_validate_annotates_the_line_at_fault(name, text):
    Path(name).write_bytes(text.encode())
    result = run("validate", name, "--format", "github")
    lines = [text[: text.index(word)].count("\n") + 1 for word in ('"sise"', '"ports":')]
    assert result.exit_code == 1
    assert [line.split("::")[1] for line in result.stdout.splitlines()] == [
        *(f"error file={name},line={line}" for line in lines),
        "notice ",
    ]


def test_validate_annotates_a_syntax_error():
    Path("a.json").write_text('{\n"name": "acme"\n"version": "1.0.0"}')
    assert run("validate", "a.json", "--format", "github").stdout.startswith("::error file=a.json,line=3::")


def test_validate_as_json():
    Path("a.json").write_text(json.dumps(WRONG))
    report = json.loads(run("validate", "a.json", "--format", "json").stdout)
    first = report["errors"][0]
    assert (report["ok"], len(report["errors"]), report["warnings"]) == (False, 2, [])
    assert (first["file"], first["pointer"]) == ("a.json", "/resources/acme:net~1v1:Rule/requiredInputs/1")


@pytest.fixture
def component(index):
    """A schema that refers to `soil` 1.0.0, of which 2.0.0 is published too."""
    for version, name in (("1.0.0", "Bed"), ("2.0.0", "Plot")):
        soil = write_schema(
            Path("soil.json"), name="soil", version=version, resources={f"soil:index:{name}": {}}
        )
        sdkgen.generate(soil, index, wheel=True)
    bed = {"$ref": "/soil/v1.0.0/schema.json#/resources/soil:index:Bed"}
    return write_schema(Path("schema.json"), resources={"acme:index:Box": {"inputProperties": {"bed": bed}}})


def test_references_are_fetched_only_when_asked(component):
    result = run("generate", component, "-o", "new")
    assert result.exit_code == 2 and "--fetch-refs" in result.stderr
    assert not os.path.exists("cache")

    for line in (
        ["generate", "-o", "new"],
        ["check", "new"],
        ["validate"],
        ["diff", "new", "--fail-on", "any"],
    ):
        assert run(line[0], component, *line[1:], "--fetch-refs").exit_code == 0
    assert "pulumi_soil.Bed" in Path("new/pulumi_acme/box.py").read_text()
    assert "--fetch-refs" in sdkgen.check(component, "sdk/python", fetch_refs=True).mend
    Path("sdkgen.toml").write_text("fetch-refs = true")
    assert (
        run("validate", component).exit_code,
        run("validate", component, "--no-fetch-refs").exit_code,
    ) == (0, 1)


def test_a_given_reference_is_not_fetched(component, index):
    assert sdkgen.validate(component, refs=[index], fetch_refs=True).ok
    assert not os.path.exists("cache")


def test_a_failed_download_is_no_verdict_on_the_schema(component, index):
    next(index.glob("*1.0.0*")).unlink()
    result = run("validate", component, "--fetch-refs")
    assert result.exit_code == 2 and "pulumi-soil" in result.stderr

    only_required = write_schema(Path("schema.json"), dependencies=[{"name": "soil", "version": "1.0.0"}])
    assert sdkgen.validate(only_required, fetch_refs=True).ok
