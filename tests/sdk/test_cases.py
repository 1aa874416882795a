"""Schemas on which upstream's generator fails. Each test runs the default SDK of `cases/<its name>.json`."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
from support.running import run_program, write_tree
from support.sdks import assert_compiles, from_file

from sdkgen import SdkgenError

CASES = Path(__file__).with_name("cases")


@pytest.fixture
def sdk(request):
    return from_file(CASES / (request.node.originalname.removeprefix("test_").replace("_", "-") + ".json"))


def test_every_case_has_a_test():
    assert {"test_" + case.stem.replace("-", "_") for case in CASES.iterdir()} <= set(globals())


@pytest.mark.parametrize("case", sorted(CASES.iterdir()), ids=lambda case: case.stem)
def test_a_dialect_refuses_or_warns_and_never_writes_a_broken_package(case, tmp_path):
    try:
        sdk = from_file(case, "latest")
    except SdkgenError as error:
        assert "--dialect" in str(error) or "two files want" in str(error)
        return
    in_code = [warning for warning in sdk.warnings if warning.where != sdk.origin]
    assert in_code or case.stem == "property-named-property"  # upstream has mended that one
    assert_compiles(sdk)
    run_program("import pulumi_brewery", write_tree(sdk, tmp_path))


def test_boolean_enum(sdk, run):
    assert run(sdk, "sdk.Lid('l', state=sdk.Seal.SHUT)").inputs("l")["state"] is True


def test_capitalised_pulumi_property(sdk, run):
    assert run(sdk, "sdk.Crate('c', weight=3, pulumi_='x')").inputs("c") == {"weight": 3, "Pulumi": "x"}


def test_config_stub_names(sdk, run):
    stub = ast.parse(sdk["pulumi_brewery/config/__init__.pyi"])
    assert [node.target.id for node in stub.body if isinstance(node, ast.AnnAssign)] == ["api_token", "from_"]
    config = {"brewery:apiToken": "a", "brewery:from": "b"}
    assert run(sdk, "result = [sdk.config.api_token, sdk.config.from_]", config=config).result == ["a", "b"]


def test_default_with_apostrophe(sdk, run):
    assert run(sdk, "sdk.Sign('s')").inputs("s") == {"text": "brewer's choice"}


def test_deprecated_resource_warns_on_import(sdk, run):
    quiet, loud = run(sdk, "sdk.Keg('k')"), run(sdk, "sdk.Cask('c')")
    assert (quiet.warnings, quiet.logs) == ([], [])
    assert (loud.warnings, loud.logs) == (["Use Keg."], ["Cask is deprecated: Use Keg."])


def test_deprecation_with_backslash(sdk, run):
    assert run(sdk, "sdk.ValveArgs(owner='x')").warnings == ["Write it as SITE\\user instead."]


def test_description_with_nul(sdk, run):
    docstring = run(sdk, "result = sdk.Tap.separator.__doc__").result.strip()
    assert docstring.startswith("Ends each record; usually ")
    assert docstring.endswith(".")


def test_dot_in_type_name(sdk, run):
    seen = run(sdk, "result = sdk.Cellar('c', rack={'slots': 4}).rack.apply(lambda rack: rack.slots)")
    assert (seen.inputs("c"), seen.result) == ({"rack": {"slots": 4}}, 4)


def test_double_underscore_property(sdk, run):
    assert b"                 _stamp: " in sdk["pulumi_brewery/barrel.py"]
    seen = run(sdk, "result = sdk.Barrel('b', _stamp='x')._stamp")
    assert (seen.inputs("b"), seen.result) == ({"__stamp": "x"}, "x")


def test_enum_empty_and_symbol_values(sdk, run):
    assert run(sdk, "result = {sdk.Compare(value).name: value for value in ('', '<=', '>=')}").result == {
        "EMPTY": "",
        "LESS_THAN_SIGN_EQUALS_SIGN": "<=",
        "GREATER_THAN_SIGN_EQUALS_SIGN": ">=",
    }


def test_enum_member_twins(sdk, run):
    members = run(sdk, "result = {member.name: member.value for member in sdk.Roast}").result
    assert members == {"DARK_MALT": "DarkMalt", "DARK_MALT_": "Dark_Malt"}


def test_falsy_setting_loses_to_default(sdk, run):
    program = "sdk.Chiller('c'); sdk.Chiller('a', sdk.ChillerArgs()); result = sdk.config.purge"
    env = {"BREWERY_CHILL": "false", "BREWERY_RETRIES": "0"}
    explicit, unset = run(sdk, program, env=env, config={"brewery:purge": "false"}), run(sdk, program)
    assert explicit.inputs("c") == explicit.inputs("a") == {"enabled": False, "retries": 0}
    assert unset.inputs("c") == unset.inputs("a") == {"enabled": True, "retries": 3}
    assert (explicit.result, unset.result) == (False, True)


def test_input_named_super(sdk, run):
    seen = run(sdk, "sdk.Hive('a', frames=8); sdk.Hive('b', super=True)")
    assert (seen.inputs("a"), seen.inputs("b")) == ({"frames": 8}, {"super": True})


def test_invoke_arg_named_opts(sdk, run):
    seen = run(sdk, "sdk.get_recipe(opts_='dry'); sdk.get_recipe(opts=pulumi.InvokeOptions(version='7.0.0'))")
    assert [(call["args"], call["version"]) for call in seen.calls] == [
        ({"opts": "dry"}, "1.0.0"),
        ({}, "7.0.0"),
    ]


@pytest.mark.parametrize("raw", ["cloudy", [1, "a"], 2.5, {"camelKey": 1}])
def test_invoke_result_any_or_union(sdk, run, raw):
    results = {"brewery:index:getReading": {"raw": raw, "level": "high"}}
    assert run(sdk, "got = sdk.get_reading(); result = [got.raw, got.level]", results=results).result == [
        raw,
        "high",
    ]


def test_keyword_with_apostrophe(sdk, tmp_path):
    assert_compiles(sdk)
    command = [sys.executable, "setup.py", "--quiet", "egg_info"]
    subprocess.run(command, cwd=write_tree(sdk, tmp_path), check=True, capture_output=True)
    assert "Keywords: brewer's tools\n" in (tmp_path / "pulumi_brewery.egg-info/PKG-INFO").read_text()


def test_output_named_get(sdk, run):
    seen = run(sdk, "sdk.Probe.get('p', 'id-1'); result = sdk.Probe('q', get='x').get_")
    assert (seen.resource("p")["id"], seen.inputs("q"), seen.result) == ("id-1", {"get": "x"}, "x")


def test_output_suffix_function_clash(sdk, run):
    program = """
        sdk.get_pump('a'), sdk.get_pump_output('c')
        result = [sdk.get_pump_output_('b'), sdk.get_pump_output_output('d')]
        assert all(isinstance(value, pulumi.Output) for value in result)
    """
    tokens = {call["args"]["name"]: call["token"].split(":")[2] for call in run(sdk, program).calls}
    assert tokens == {"a": "getPump", "b": "getPump", "c": "getPumpOutput", "d": "getPumpOutput"}


def test_output_type_field_named_items(sdk, run):
    program = """
        import copy, json
        def read(basket):
            return [basket.items, basket['items'], json.dumps(dict(basket)), copy.deepcopy(basket).items]
        result = sdk.Order('o', basket={'items': ['hops']}).basket.apply(read)
    """
    assert run(sdk, program).result == [["hops"], ["hops"], '{"items": ["hops"]}', ["hops"]]


def test_property_named_property(sdk, run):
    values = {name: name.upper() for name in ("builtins", "property", "self", "str", "zone")}
    program = f"""
        import typing
        sdk.Deed('d', **{values})
        result = typing.get_type_hints(sdk.Deed.zone.fget)['return'] == pulumi.Output[typing.Optional[str]]
    """
    seen = run(sdk, program)
    assert (seen.inputs("d"), seen.result) == (values, True)


def test_resource_name_via_args_class(sdk, run):
    seen = run(
        sdk, "sdk.Label('a', resource_name_='cask'); sdk.Label('b', sdk.LabelArgs(resource_name='cask'))"
    )
    assert seen.inputs("a") == seen.inputs("b") == {"resourceName": "cask"}


def test_resource_named_outputs(sdk, run):
    program = (
        "result = sdk.Outputs('o', spout={'width': 2}).spout.apply(lambda s: type(s) is sdk.outputs.Spout)"
    )
    seen = run(sdk, program)
    assert (seen.inputs("o"), seen.result) == ({"spout": {"width": 2}}, True)


def test_resources_in_config_module(sdk, run):
    program = "sdk.config.Profile('p', name='x'); result = sdk.config.region"
    seen = run(sdk, program, config={"brewery:region": "north"})
    assert (seen.resource("p")["type"], seen.result) == ("brewery:config:Profile", "north")


def test_resources_refer_to_each_other(sdk, run):
    seen = run(sdk, "sdk.Nozzle('n', hose=sdk.Hose('h'))")
    assert seen.resource("h")["type"] == "brewery:index:Hose"
    assert seen.inputs("n")["hose"]["urn"].endswith("brewery:index:Hose::h")


def test_result_field_shadows_builtin(sdk, run):
    results = {"brewery:index:getMenu": {"list": "summer", "taps": ["a"]}}
    program = "menu = sdk.get_menu(); result = [menu.list, menu.taps]"
    assert run(sdk, program, results=results).result == ["summer", ["a"]]


def test_snake_case_twins(sdk, run):
    assert run(sdk, "sdk.Kettle('k', boil_time=1, boil_time_=2)").inputs("k") == {
        "boilTime": 1,
        "boil_time": 2,
    }
