import json

import pytest
from support.providers import run, write_schema

import sdkgen
from sdkgen.report.safe_text import printable


@pytest.mark.parametrize(
    ("name", "options", "is_json"),
    [("report.JSON", [], True), ("report.json", ["--format", "text"], False), ("report.patch", [], False)],
)
def test_the_extension_chooses_a_format_that_is_not_given(tmp_path, name, options, is_json):
    sdk = sdkgen.generate(write_schema(tmp_path / "schema.json"), tmp_path / "sdk").path
    assert run("audit", sdk, "-o", tmp_path / name, *options).exit_code == 0
    report = (tmp_path / name).read_text(encoding="utf-8")
    assert json.loads(report)["clean"] if is_json else "accounted for" in report


def test_long_text_is_made_printable_throughout():
    assert printable("a\x1b\x00'\u202e\n" * 50_000) == "a\\x1b\\x00'\\u202e\n" * 50_000
