"""What a default SDK sends for dicts, defaults and secrets, in the corners that the property test leaves."""

import json
import subprocess
import sys

import pytest
from support.corpus import SHARED
from support.running import run_program, write_tree
from support.sdks import STRING, from_file, from_parts, in_and_out, object_of, ref

import sdkgen

SECRET = STRING | {"secret": True}
LOGIN = object_of(
    roleName=STRING,
    portNumber={"type": "integer", "default": 2200},
    verifyHost={"type": "boolean", "default": True},
    passPhrase=SECRET,
) | {"required": ["roleName"]}


def kiln(folder, release=None, types=None, **inputs):
    """An SDK whose resource, provider and function take `inputs`, by default a `Login`."""
    inputs = inputs or {"login": named("Login")}
    sdk = from_parts(
        release,
        name="kiln",
        types={f"kiln:index:{name}": spec for name, spec in (types or {"Login": LOGIN}).items()},
        provider={"inputProperties": inputs},
        resources={"kiln:index:Oven": in_and_out(**inputs)},
        functions={
            "kiln:index:findOven": {"inputs": object_of(**inputs), "outputs": object_of(found=STRING)}
        },
    )
    write_tree(sdk, folder)
    return sdk


def named(name):
    return ref(f"kiln:index:{name}")


def run(source, *folders):
    results = {"kiln:index:findOven": {"found": "yes"}}
    return run_program("import pulumi_kiln as sdk\n" + source, *folders, results=results)


def test_a_dict_may_lack_keys_and_have_others(tmp_path):
    kiln(tmp_path)
    login = "login={'own_key': {'a_b': 1}, 'verify_host': False, 'portNumber': 0, 'pass_phrase': None}"
    seen = run(
        f"sdk.Oven('oven', {login}); sdk.Provider('provider', {login}); sdk.find_oven({login})", tmp_path
    )
    sent = {"own_key": {"a_b": 1}, "verifyHost": False, "portNumber": 0}
    assert seen.inputs("oven") == seen.calls[0]["args"] == {"login": sent}
    assert json.loads(seen.inputs("provider")["login"]) == sent


def test_the_callers_values_stay_as_they_are(tmp_path):
    kiln(tmp_path)
    source = """
as_dict = {'role_name': 'potter', 'pass_phrase': 'hush'}
as_class = sdk.LoginArgs(**as_dict)
for number, login in enumerate((as_dict, as_class)):
    sdk.Oven(f'oven{number}', login=login), sdk.Provider(f'provider{number}', login=login)
assert as_dict == {'role_name': 'potter', 'pass_phrase': 'hush'}
assert as_class.pass_phrase == 'hush'
as_class.pass_phrase = 'set later'
sdk.Oven('later', login=as_class)
"""
    assert run(source, tmp_path).inputs("later")["login"]["passPhrase"] == {"secret": "set later"}


def test_a_transformation_sees_what_the_program_wrote(tmp_path):
    kiln(tmp_path)
    source = """
def rename(args):
    login = args.props['login']
    if isinstance(login, dict):
        login['role_name'] += '!'
    else:
        login.role_name += '!'
    return pulumi.ResourceTransformationResult(args.props, args.opts)

opts = pulumi.ResourceOptions(transformations=[rename])
sdk.Oven('dict', opts, login={'role_name': 'potter'})
sdk.Oven('class', opts, login=sdk.LoginArgs(role_name='potter'))
"""
    seen = run(source, tmp_path)
    assert [seen.inputs(name)["login"]["roleName"] for name in ("dict", "class")] == ["potter!"] * 2


def test_one_resources_output_is_anothers_input(tmp_path):
    kiln(tmp_path, types={"Login": object_of(roleName=STRING, items=STRING, passPhrase=SECRET)})
    source = """
read = sdk.outputs.Login(role_name='potter', items='clay', pass_phrase='hush')
sdk.Oven('oven', login=pulumi.Output.from_input(0).apply(lambda _: read))
sdk.find_oven(login=read)
"""
    seen = run(source, tmp_path)
    assert seen.calls[0]["args"]["login"] == {"roleName": "potter", "items": "clay", "passPhrase": "hush"}
    assert seen.inputs("oven")["login"] == seen.calls[0]["args"]["login"] | {"passPhrase": {"secret": "hush"}}


def test_an_uncertain_member_gets_no_default_and_every_secret(tmp_path):
    types = {
        "Gas": object_of(flowRate=STRING | {"default": "low"}, pinCode=SECRET, ownerName=STRING),
        "Wood": object_of(logCount={"type": "integer", "default": 3}, pinCode=STRING, ownerName=STRING),
    }
    kiln(tmp_path, types=types, fuel={"oneOf": [named("Gas"), named("Wood")]})
    source = """
sdk.Oven('either', fuel={'pin_code': '1', 'owner_name': 'potter'})
sdk.Oven('wood', fuel={'pin_code': '1', 'log_count': 1, 'other': 2})
sdk.Oven('gas', fuel=sdk.GasArgs(owner_name='potter'))
"""
    seen = run(source, tmp_path)
    assert seen.inputs("either")["fuel"] == {"pinCode": {"secret": "1"}, "ownerName": "potter"}
    assert seen.inputs("wood")["fuel"] == {"pinCode": "1", "logCount": 1, "other": 2}
    assert seen.inputs("gas")["fuel"] == {"flowRate": "low", "ownerName": "potter"}


def test_a_dict_that_may_be_a_map_keeps_its_keys(tmp_path):
    kiln(tmp_path, login={"oneOf": [named("Login"), {"type": "object", "additionalProperties": STRING}]})
    source = """
sdk.Oven('map', login={'my_key': 'a', 'pass_phrase': 'hush'})
sdk.Oven('object', login={'role_name': 'potter', 'port_number': 1})
"""
    seen = run(source, tmp_path)
    assert seen.inputs("map")["login"] == {"my_key": "a", "pass_phrase": {"secret": "hush"}}
    assert seen.inputs("object")["login"] == {"roleName": "potter", "portNumber": 1, "verifyHost": True}


def test_a_type_may_hold_itself(tmp_path):
    kiln(tmp_path, types={"Login": object_of(viaHost=named("Login"), passPhrase=SECRET)})
    seen = run("sdk.Oven('a', login={'via_host': sdk.LoginArgs(via_host={'pass_phrase': ''})})", tmp_path)
    assert seen.inputs("a")["login"] == {"viaHost": {"viaHost": {"passPhrase": {"secret": ""}}}}


def test_only_the_inputs_that_need_it_are_converted(tmp_path):
    types = {"Login": LOGIN, "Door": object_of(login=named("Login")), "Shelf": object_of(maxLoad=STRING)}
    sdk = kiln(tmp_path, types=types, door=named("Door"), shelf=named("Shelf"))
    converted = [
        line.split()[0] for line in sdk["pulumi_kiln/oven.py"].decode().splitlines() if "conform" in line
    ]
    assert converted == ["door"]


@pytest.mark.parametrize("their_release", [None, "latest"])
def test_another_packages_type_is_converted_too(their_release, tmp_path):
    theirs = {
        "name": "keys",
        "version": "1.0.0",
        "types": {"keys:vault:Login": LOGIN},
        "resources": {"keys:vault:Safe": {"inputProperties": {"login": ref("keys:vault:Login")}}},
    }
    inputs = {"login": {"$ref": "/keys/v1.0.0/schema.json#/types/keys:vault:Login"}}
    ours = {"name": "kiln", "version": "1.0.0", "resources": {"kiln:index:Oven": {"inputProperties": inputs}}}
    for schema in (theirs, ours):
        (tmp_path / f"{schema['name']}.json").write_text(json.dumps(schema))
    write_tree(from_file(tmp_path / "keys.json", their_release), tmp_path / "keys")
    write_tree(from_file(tmp_path / "kiln.json", refs=[tmp_path / "keys.json"]), tmp_path / "kiln")
    seen = run(
        "sdk.Oven('a', login={'role_name': 'r', 'pass_phrase': 'hush'})", tmp_path / "keys", tmp_path / "kiln"
    )
    defaults = {"portNumber": 2200, "verifyHost": True}
    assert seen.inputs("a")["login"] == {"roleName": "r", "passPhrase": {"secret": "hush"}, **defaults}
    assert sdkgen.audit(tmp_path / "kiln").findings == []


def test_a_type_without_a_class_is_secret_whole(tmp_path):
    types = {"Login": LOGIN | {"isOverlay": True}, "Door": object_of(login=named("Login"))}
    kiln(tmp_path, types=types, door=named("Door"), login=named("Login"))
    seen = run("sdk.Oven('a', door={'login': {'passPhrase': 'a'}}, login={'passPhrase': 'a'})", tmp_path)
    hidden = {"secret": {"passPhrase": "a"}}
    assert seen.inputs("a") == {"door": {"login": hidden}, "login": hidden}
    assert sdkgen.audit(tmp_path).findings == []


def test_a_dialect_warns_once_of_each_kind(tmp_path):
    types = {"Login": LOGIN, "Door": object_of(login=named("Login"), pin=SECRET)}
    either = {"oneOf": [STRING, {"type": "array", "items": STRING}]}
    sdk = kiln(tmp_path, "latest", types, door=named("Door"), names=either, size=STRING | {"default": "big"})
    assert b"conform" not in sdk["pulumi_kiln/oven.py"]
    messages = [
        warning.message.partition(", ")[2]
        for warning in sdk.warnings
        if " of kiln:" in warning.message or "pulumi:providers" in warning.message
    ]
    assert sorted(messages) == [
        "a default is not filled in for a dict: 'portNumber' of kiln:index:Login, and 1 more",
        "a default is not filled in: 'size' of kiln:index:findOven",
        "a dict is sent with Python's keys: 'door' of pulumi:providers:kiln, and 1 more",
        "a secret is sent as plain text: 'pin' of kiln:index:Door, and 1 more",
        "the runtime refuses a list in a union: 'names' of pulumi:providers:kiln, and 2 more",
        "type checkers reject a dict inside a class: 'login' of kiln:index:Door",
        "type checkers reject an Output inside an `_output` argument: 'door' of kiln:index:findOven",
    ]


@pytest.mark.parametrize("kind", ["Custom", "Component", "Provider"])
def test_nothing_that_the_runtime_sets_hides_a_property(kind, tmp_path):
    """The names come from the installed runtime, so one that a later release adds fails here."""

    def build(names):
        resource = in_and_out(**dict.fromkeys(names, STRING)) | {"isComponent": kind == "Component"}
        parts = {"provider": resource} if kind == "Provider" else {"resources": {"kiln:index:Oven": resource}}
        return write_tree(from_parts(name="kiln", **parts), tmp_path / str(len(names)))

    make = "sdk.Provider" if kind == "Provider" else "sdk.Oven"
    source = f"made = {make}('a')\ngetattr(made, 'register_outputs', dict)({{}})\nresult = dir(made)"
    taken = run(source, build([])).result
    names = [name for name in taken if not name.startswith("__") and name not in ("id", "urn")]
    source = f"""
getters = {{v.fget._pulumi_name: k for k, v in vars({make}).items() if isinstance(v, property)}}
keywords = {{v.fget._pulumi_name: k for k, v in vars({make}Args).items() if isinstance(v, property)}}
args = {make}Args()
for wire_name, name in keywords.items():
    setattr(args, name, wire_name)
made = {make}('a', args)
result = {{wire_name: getattr(made, name) for wire_name, name in getters.items()}}
"""
    assert "pulumi_type" in names
    assert run(source, build(names)).result == {name: name for name in names}


def test_resources_that_name_each_other_work_under_another_path(tmp_path):
    oven, door = ref("kiln:hot:Oven", "resources"), ref("kiln:hot:Door", "resources")
    resources = {"kiln:hot:Oven": in_and_out(door=door), "kiln:hot:Door": in_and_out(oven=oven)}
    write_tree(from_parts(name="kiln", resources=resources), tmp_path / "vendor")
    source = "from vendor.pulumi_kiln import hot\nhot.Oven('oven', door=hot.Door('door'))"
    assert run_program(source, tmp_path).inputs("oven")["door"]["id"] == "door-id"


@pytest.mark.conformance
@pytest.mark.parametrize(
    "case", sorted(SHARED.glob("cases/programs/*/program.py")), ids=lambda p: p.parent.name
)
def test_the_shared_programs_pass(case, tmp_path):
    folder = tmp_path / "gen" / "python" if "import gen.python" in case.read_text() else tmp_path
    sdkgen.generate(case.with_name("schema.json"), folder)
    (tmp_path / "program.py").write_bytes(case.read_bytes())
    done = subprocess.run([sys.executable, "program.py"], cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
