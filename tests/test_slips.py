"""Common slips get a message that says what to do."""

import pytest
from click.testing import CliRunner
from support.examples import SCHEMAS
from support.sdks import from_parts

import sdkgen
from sdkgen.cli import main

ORCHARD = SCHEMAS["orchard-1.0.0"]


def test_a_misspelt_command():
    result = CliRunner().invoke(main, ["genrate"])
    assert (result.exit_code, "did you mean 'generate'?" in result.stderr) == (2, True)


def test_an_sdk_in_place_of_a_schema(tmp_path):
    for sdk in (sdkgen.generate(ORCHARD, tmp_path, wheel=True).path, tmp_path):
        with pytest.raises(sdkgen.SdkgenError, match="sdkgen extract"):
            sdkgen.validate(sdk)


def test_only_our_own_wheel_is_replaced_without_force(tmp_path):
    wheel = sdkgen.generate(ORCHARD, tmp_path, wheel=True).path
    ours = sdkgen.generate(ORCHARD, tmp_path, wheel=True).path.read_bytes()
    wheel.write_bytes(b"theirs")
    with pytest.raises(sdkgen.SdkgenError, match="--force"):
        sdkgen.generate(ORCHARD, tmp_path, wheel=True)
    assert wheel.read_bytes() == b"theirs"
    assert sdkgen.generate(ORCHARD, tmp_path, wheel=True, force=True).path.read_bytes() == ours


def test_a_wheel_without_a_version(tmp_path):
    (tmp_path / "schema.json").write_text('{"name": "acme"}')
    (warning,) = sdkgen.generate(tmp_path / "schema.json", tmp_path, wheel=True).warnings
    assert warning.hint == "give --version"


def test_a_module_format_that_would_backtrack_for_ever():
    resources = {f"acme:{'a' * 60}:Kit": {}, "acme:aab:Box": {}}
    sdk = from_parts(meta={"moduleFormat": "(?<module>(a+)+)b"}, resources=resources)
    assert {"pulumi_acme/kit.py", "pulumi_acme/aa/box.py"} <= set(sdk)
