"""An SDK as `--ref` may not say what its schema does."""

import json

import pytest
from support.sdks import STRING, in_and_out, object_of, ref

import sdkgen

LOGIN = {"$ref": "/near/v1.0.0/schema.json#/types/near:index:Login"}


def write_schema(folder, name, resource, types):
    path = folder / f"{name}.json"
    resources = {f"{name}:index:Box": resource}
    path.write_text(json.dumps({"name": name, "version": "1.0.0", "resources": resources, "types": types}))
    return path


@pytest.mark.parametrize(
    ("given", "use", "warns"),
    [
        ("3.185", in_and_out(login=LOGIN), True),
        ("latest", in_and_out(held=ref("acme:index:Holder")), True),
        ("sdkgen-0.1.0", in_and_out(login=LOGIN), True),
        ("3.185", {"properties": {"login": LOGIN}}, False),
        (None, in_and_out(login=LOGIN), False),
        ("schema", in_and_out(login=LOGIN), False),
    ],
)
def test_generate_says_when_it_cannot_know_the_secret_fields(tmp_path, given, use, warns):
    types = {"near:index:Login": object_of(password=STRING | {"secret": True})}
    near = write_schema(tmp_path, "near", in_and_out(login=ref(*types)), types)
    if given != "schema":
        near = sdkgen.generate(near, tmp_path / "near", dialect=given).path
    schema = write_schema(tmp_path, "acme", use, {"acme:index:Holder": object_of(login=LOGIN)})
    warnings = sdkgen.generate(schema, tmp_path / "sdk", refs=[near]).warnings
    assert [problem.where for problem in warnings if "secret" in problem.message] == [str(near)] * warns
