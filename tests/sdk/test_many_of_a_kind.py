"""Thousands of things that want one name, and files too large for one worker."""

import pickle

import pytest
from support.sdks import STRING, from_parts, in_and_out, object_of, ref

import sdkgen
from sdkgen import SdkgenError
from sdkgen.codegen import sharing
from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.schema.limits import MAX_NAMESAKES

ANY_SUBMODULE = {"moduleFormat": "(.*)(?:/[^/]*)"}


def same_members(count, release=None):
    members = [{"name": "Same", "value": f"v{n}"} for n in range(count)]
    return from_parts(release, types={"acme:index:Kind": {"type": "string", "enum": members}})


def same_properties(count):
    names = ("a" + "".join("-.+/*!@#$^"[int(digit)] for digit in f"{n:04}") + "b" for n in range(count))
    return from_parts(resources={"acme:index:Box": in_and_out(**dict.fromkeys(names, STRING))})


def namesakes(section, count):
    entry = {
        "types": {"type": "string", "enum": [{"value": "a"}]},
        "resources": in_and_out(size=STRING),
        "functions": {"outputs": object_of(size=STRING)},
    }[section]
    return from_parts(meta=ANY_SUBMODULE, **{section: {f"acme:m/x{n}:same": entry for n in range(count)}})


def size_of(sdk):
    return sum(map(len, sdk.values()))


def is_accounted_for(sdk, folder):
    for path, content in sdk.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return sdkgen.audit(folder).clean


def test_members_of_one_name_get_underscores_and_then_numbers():
    namespace = {}
    exec(same_members(4000)["pulumi_acme/_enums.py"], namespace)
    names = [member.name for member in namespace["Kind"]]
    assert names[:3] == ["SAME", "SAME_", "SAME__"]
    assert names[31:34] == ["SAME" + "_" * 31, "SAME_33", "SAME_34"]
    assert (names[-1], namespace["Kind"].SAME_4000.value) == ("SAME_4000", "v3999")


def test_the_first_release_had_no_numbers():
    assert b"SAME" + b"_" * 39 + b" = " in same_members(40, "sdkgen-0.1.0")["pulumi_acme/_enums.py"]


@pytest.mark.parametrize("sdk_of", [same_members, same_properties])
def test_members_of_one_name_grow_in_step_and_audit(sdk_of, tmp_path):
    assert size_of(sdk_of(2000)) < 11 * size_of(sdk_of(200))
    assert is_accounted_for(sdk_of(200), tmp_path)


@pytest.mark.parametrize("section", ["types", "resources", "functions"])
def test_definitions_of_one_name_have_a_limit(section, tmp_path):
    assert is_accounted_for(namesakes(section, 40), tmp_path)
    with pytest.raises(SdkgenError, match="201 definitions in one module are named like 'acme:m/x0:same'"):
        namesakes(section, MAX_NAMESAKES + 1)


def test_workers_share_the_classes_of_a_huge_file(monkeypatch):
    types = {f"acme:index:Part{n}": object_of(size=STRING, name=STRING) for n in range(300)}
    inputs = {f"part{n}": ref(f"acme:index:Part{n}") for n in range(300)}
    parts = {"types": types, "functions": {"acme:index:count": {"inputs": {"properties": inputs}}}}
    path, alone, shared = "pulumi_acme/_inputs.py", from_parts(**parts), from_parts(**parts)
    for threshold in ("_FORKING_PAYS_FROM_BYTES", "_SPAWNING_PAYS_FROM_BYTES"):
        monkeypatch.setattr(sharing, threshold, 100_000)
    files = sharing.map_files(GeneratedSdk.__getitem__, shared, shared, shared, jobs=3, label="")
    assert files == dict(alone)
    # It was rendered ahead, and a spawned worker gets it as it is.
    assert pickle.loads(pickle.dumps(shared)).size_hint(path) == len(alone[path]) != alone.size_hint(path)
