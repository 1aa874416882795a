"""What `check` tells the user to run, `generate` accepts."""

import json

import pytest
from click.testing import CliRunner
from support.sdks import STRING, in_and_out

import sdkgen
from sdkgen.cli import main

BOX = {"acme:index:Box": in_and_out(size=STRING)}
SCALAR_RESULT = {"functions": {"acme:index:getIt": {"outputs": STRING}}}


def write_schema(folder, **parts):
    path = folder / "schema.json"
    path.write_text(json.dumps({"name": "acme", "version": "1.0.0", "resources": BOX, **parts}))
    return path


@pytest.mark.parametrize("release", ["3.200", "3.203"])
def test_of_releases_with_the_same_bytes_it_names_one_that_accepts_the_schema(tmp_path, release):
    schema = write_schema(tmp_path, **SCALAR_RESULT)
    checked = sdkgen.check(schema, sdkgen.generate(schema, tmp_path / "sdk", dialect=release).path)
    assert (checked.ok, checked.warnings) == (True, [])
    assert not sdkgen.generate(schema, tmp_path / "sdk", dialect=checked.detected["--dialect"]).updated


@pytest.mark.parametrize(
    "change",
    [
        SCALAR_RESULT,
        {"resources": {"acme:index:Box": in_and_out(boilTime=STRING, boil_time=STRING)}},
        {"resources": BOX | {"acme:box:Lid": in_and_out(size=STRING)}},
    ],
)
def test_a_schema_that_has_outgrown_its_generator(tmp_path, change):
    sdk = sdkgen.generate(write_schema(tmp_path), tmp_path / "sdk", dialect="3.160").path
    schema = write_schema(tmp_path, **change)
    checked = sdkgen.check(schema, sdk)
    assert "cannot generate this schema" in checked.warnings[-1].message
    assert CliRunner().invoke(main, checked.mend[1:]).exit_code == 0
    assert sdkgen.check(schema, sdk).ok
