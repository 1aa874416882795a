"""Faults of upstream that `cases/` does not cover, and shapes that are large or deep."""

import pytest
from support.running import write_tree
from support.sdks import STRING, from_parts, in_and_out, object_of, options, ref

import sdkgen
from sdkgen import SdkgenError
from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.schema.bind import bind
from sdkgen.schema.scopes import ReferencedSchema
from sdkgen.sdk.modules import scan_module

PART = {"acme:index:Part": object_of(partName=STRING)}
PARTS = {"type": "array", "items": ref("acme:index:Part")}


def with_method(outputs, release=None, **inputs):
    owner = "acme:index:Kit"
    function = {"inputs": {"properties": {"__self__": ref(owner, "resources"), **inputs}}, "outputs": outputs}
    resource = {"isComponent": True, "methods": {"open": owner + "/open"}}
    return from_parts(release, types=PART, resources={owner: resource}, functions={owner + "/open": function})


def test_a_method_takes_the_class_that_its_signature_names(run):
    sdk = with_method(None, part=ref("acme:index:Part"))
    seen = run(sdk, "sdk.Kit('k').open(part=sdk.PartArgs(part_name='a'))")
    assert seen.calls[0]["args"]["part"] == {"partName": "a"}


def test_a_method_returns_a_result_that_is_not_an_object(run):
    program = "result = sdk.Kit('k').open().apply(lambda parts: parts[0].part_name)"
    results = {"acme:index:Kit/open": {"res": [{"partName": "a"}]}}
    assert run(with_method(PARTS), program, results=results).result == "a"


def test_a_plain_method_may_return_its_own_class(run):
    outputs = ref("acme:index:Kit", "resources") | {"plain": True}
    assert run(with_method(outputs), "result = sdk.Kit.open.__annotations__['return']").result == "Kit"
    with pytest.raises(SdkgenError, match="would not import"):
        with_method(outputs, "latest")


def test_a_function_returns_objects_in_a_list_as_classes(run):
    sdk = from_parts(types=PART, functions={"acme:index:getParts": {"outputs": PARTS}})
    program = "result = [sdk.get_parts()[0].part_name, sdk.get_parts_output()[0].part_name]"
    assert run(sdk, program, results={"acme:index:getParts": {"res": [{"partName": "a"}]}}).result == [
        "a",
        "a",
    ]


def test_a_function_with_an_empty_result_can_be_called(run):
    sdk = from_parts(functions={"acme:index:ping": {"outputs": object_of()}})
    assert run(sdk, "result = [sdk.ping(), sdk.ping_output()]").result == [{}, {}]


def test_a_constant_integer_result_is_accepted(run):
    outputs = object_of(level={"type": "integer", "const": 3})
    sdk = from_parts(functions={"acme:index:getLevel": {"outputs": outputs}})
    assert (
        run(sdk, "result = sdk.get_level().level", results={"acme:index:getLevel": {"level": 3}}).result == 3
    )


def test_a_property_named_warnings_keeps_its_name(run):
    resource = in_and_out(warnings=STRING, old=STRING | {"deprecationMessage": "Gone."})
    sdk = from_parts(resources={"acme:index:Kit": resource})
    seen = run(sdk, "sdk.Kit('k', sdk.KitArgs(warnings='a', old='b'))")
    assert (seen.inputs("k"), seen.warnings) == ({"warnings": "a", "old": "b"}, ["Gone."])


def test_a_class_named_like_an_import_keeps_its_name(run):
    types = {
        "acme:index:Mapping": object_of(tags={"type": "object"}),
        "acme:index:Sequence": STRING | {"enum": [{"value": "up"}]},
    }
    order = {"type": "array", "items": ref("acme:index:Sequence")}
    resource = in_and_out(mapping=ref("acme:index:Mapping"), order=order)
    program = """
        kit = sdk.Kit('k', mapping={'tags': {'aB': 'c'}}, order=[sdk.Sequence.UP])
        result = kit.mapping.apply(lambda mapping: isinstance(mapping, sdk.outputs.Mapping) and mapping.tags)
    """
    assert run(from_parts(types=types, resources={"acme:index:Kit": resource}), program).result == {"aB": "c"}


def test_a_resource_named_like_an_import_works(run):
    names = {"type": "array", "items": STRING, "deprecationMessage": "No."}
    sdk = from_parts(resources={"acme:index:Sequence": in_and_out(names=names, str={"type": "object"})})
    assert run(sdk, "result = sdk.Sequence('s', names=['a'], str={'b': 'c'}).names").result == ["a"]
    assert sdkgen.audit(sdk).findings == []
    assert scan_module(sdk["pulumi_acme/sequence.py"]).unread == []


def test_an_alias_without_a_type_is_dropped(run):
    sdk = from_parts(resources={"acme:index:Kit": {"aliases": [{"name": "old"}, {"type": "acme:index:Box"}]}})
    assert run(sdk, "sdk.Kit('k')").resource("k")["aliases"] == ["acme:index:Box"]


def test_config_with_an_object_type_imports_directly(run):
    sdk = from_parts(
        types={"acme:config:Proxy": object_of(url=STRING)},
        config={"variables": {"proxy": ref("acme:config:Proxy")}},
    )
    program = "import pulumi_acme.config.vars; result = sdk.config.outputs.Proxy(url='a').url"
    assert run(sdk, program).result == "a"


def test_overlays_are_exported_under_their_own_names(run):
    overlays = {"tools/MakeKit.py": b"def make(): return 7\n", "tools/notes.txt": b"text"}
    assert run(from_parts(overlays=overlays), "result = sdk.tools.make()").result == 7


def test_an_overlay_cannot_replace_a_generated_file():
    with pytest.raises(SdkgenError, match="two files want the path 'pulumi_acme/provider.py'"):
        from_parts(overlays={"provider.py": b""})


def test_a_module_named_outputs_makes_way_and_an_overlay_folder_is_refused(run):
    parts = {"types": PART, "resources": {"acme:outputs:Kit": in_and_out(part=ref("acme:index:Part"))}}
    program = "result = sdk.outputs_.Kit('k', part={'part_name': 'a'}).part.part_name"
    assert run(from_parts(**parts), program).result == "a"
    with pytest.raises(SdkgenError, match="would hide outputs.py"):
        from_parts(overlays={"outputs/extra.py": b""}, **parts)


def test_paths_that_differ_only_in_case_are_refused():
    python = {"moduleNameOverrides": {"a": "Net", "b": "net"}}
    with pytest.raises(SdkgenError, match="differ only in case"):
        from_parts(resources={"acme:a:Kit": {}, "acme:b:Kit": {}}, language={"python": python})


def test_another_package_is_imported_by_its_own_name(run, tmp_path):
    other = {
        "name": "bolt-shop",
        "version": "1.0.0",
        "language": {"python": {"packageName": "bolts", "moduleNameOverrides": {"m": "metric"}}},
        "types": {"bolt-shop:m:Size": STRING | {"enum": [{"value": "m4"}]}},
    }
    inputs = {
        name: {"$ref": "/bolt-shop/v1.0.0/schema.json#/" + target}
        for name, target in {"size": "types/bolt-shop:m:Size", "shop": "provider"}.items()
    }
    document = {"name": "acme", "resources": {"acme:index:Kit": in_and_out(**inputs)}}
    package, _ = bind(document, "schema.json", lambda *_: ReferencedSchema(other, "other.json"))
    path = [str(write_tree(from_parts(**other), tmp_path / "other"))]
    program = "result = sdk.Kit('k', size='m4').size.apply(lambda size: size.name)"
    assert run(GeneratedSdk(package, options()), program, path=path).result == "M4"
    assert "packageName" in str(GeneratedSdk(package, options("latest")).warnings)


def test_a_type_that_another_sdk_has_no_class_for_is_a_mapping(run, tmp_path):
    types = {f"bolts:index:{name}": object_of(threadSize=STRING) for name in ("Used", "Unused")}
    other = {
        "name": "bolts",
        "types": types,
        "resources": {"bolts:index:Bolt": in_and_out(a=ref("bolts:index:Used"))},
    }
    inputs = {token[12:].lower(): {"$ref": "/bolts/v1.0.0/schema.json#/types/" + token} for token in types}
    document = {"name": "acme", "resources": {"acme:index:Kit": in_and_out(**inputs)}}
    package, _ = bind(document, "schema.json", lambda *_: ReferencedSchema(other, "other.json"))
    path = [str(write_tree(from_parts(**other), tmp_path / "other"))]
    program = "sdk.Kit('k', used={'thread_size': 'a'}, unused={'threadSize': 'b'})"
    seen = run(GeneratedSdk(package, options()), program, path=path)
    assert seen.inputs("k") == {"used": {"threadSize": "a"}, "unused": {"threadSize": "b"}}


def test_replace_on_changes_follows_objects_arrays_and_maps_but_not_cycles(run):
    marked = {"replaceOnChanges": True}
    rule = object_of(next=ref("acme:index:Rule"), ports={"type": "array", "items": STRING} | marked)
    outputs = {
        "labels": {"type": "object"} | marked,
        "rules": {"type": "array", "items": ref("acme:index:Rule")},
    }
    sdk = from_parts(types={"acme:index:Rule": rule}, resources={"acme:index:Kit": {"properties": outputs}})
    paths = run(sdk, "sdk.Kit('k')").resource("k")["replace_on_changes"]
    assert paths == ["labels.*", "rules[*].next.ports[*]", "rules[*].ports[*]"]


def test_endless_replace_on_changes_paths_are_refused():
    links = {f"to{number}": ref(f"acme:index:T{number}") for number in range(20)}
    types = {
        f"acme:index:T{n}": object_of(mark=STRING | {"replaceOnChanges": True}, **links) for n in range(20)
    }
    with pytest.raises(SdkgenError, match="too many `replaceOnChanges` paths"):
        from_parts(types=types, resources={"acme:index:Kit": {"properties": links}})["pulumi_acme/kit.py"]


def test_a_long_chain_of_types_is_followed_to_its_end():
    types = {f"acme:index:T{n}": object_of(next=ref(f"acme:index:T{n + 1}")) for n in range(2000)}
    types["acme:index:T2000"] = object_of(last=ref("acme:far:End"))
    types["acme:far:End"] = object_of(mark=STRING | {"replaceOnChanges": True})
    sdk = from_parts(types=types, resources={"acme:index:Kit": in_and_out(first=ref("acme:index:T0"))})
    source = sdk["pulumi_acme/kit.py"].decode()
    assert "from . import far as _far\n" in source
    assert "first." + "next." * 2000 + "last.mark" in source


def test_a_long_chain_of_resources_imports(run):
    resources = {
        f"acme:index:R{n}": in_and_out(next=ref(f"acme:index:R{n + 1}", "resources")) for n in range(200)
    }
    sdk = from_parts(resources=resources | {"acme:index:R200": {}})
    assert run(sdk, "sdk.R0('first', next=sdk.R1('second'))").inputs("first")["next"]["id"] == "second-id"
