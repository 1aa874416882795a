"""The model of an SDK answers as Python does once it has imported it."""

import pickle

import pytest
from support import examples
from support.archives import write_zip
from support.running import run_program, write_tree
from support.sdks import STRING, from_file, from_parts, in_and_out, object_of, ref

from sdkgen.sdk import files
from sdkgen.sdk.declarations import ObjectClass, SdkFunction, SdkMember, SdkResource
from sdkgen.sdk.handwritten import Class, Def
from sdkgen.sdk.model import External, SdkModule, Symbol, open_sdk
from sdkgen.tree import MemoryTree, open_tree

PARTS = {
    "types": {
        "acme:store:Rule": object_of(maxAge={"type": "integer", "description": "Try\nmax_age: 3"}),
        "acme:index:Tier": {"type": "string", "enum": [{"value": "hot"}, {"value": "cold"}]},
    },
    "resources": {
        "acme:store:Bucket": in_and_out(rule=ref("acme:store:Rule"), tier=ref("acme:index:Tier"))
        | {"methods": {"empty": "acme:store:Bucket/empty"}},
        "acme:store:Vault": in_and_out(name=STRING),
    },
    "functions": {
        "acme:store:getBucket": {"inputs": object_of(name=STRING), "outputs": object_of(id=STRING)},
        "acme:store:Bucket/empty": {
            "inputs": object_of(__self__=ref("acme:store:Bucket", "resources"), force=STRING),
            "outputs": object_of(count=STRING, left=STRING),
        },
    },
    "config": {"variables": {"maxTries": {"type": "integer"}}},
}

# For each module, where Python finds each of its public names.
ASK_PYTHON = """
import importlib, types
result = {}
for name in modules:
    module = importlib.import_module(name)
    names = getattr(module, "__all__", [each for each in vars(module) if not each.startswith("_")])
    values = {each: getattr(module, each) for each in names}
    result[name] = {
        each: ("" if isinstance(value, types.ModuleType) else value.__module__ + ".") + value.__name__
        for each, value in values.items()
    }
"""


def acme(release=None, **edits):
    """Each edit is by a file's path with `__` for `/`: a whole text, a replacement, or None to delete it."""
    files = dict(from_parts(release, **PARTS))
    for name, edit in edits.items():
        path = "pulumi_acme/" + name.replace("__", "/").replace("init", "__init__") + ".py"
        if isinstance(edit, tuple):
            assert edit[0] in files[path].decode()
            edit = files[path].decode().replace(*edit)
        files[path] = edit and edit.encode()
    return open_sdk(MemoryTree({path: text for path, text in files.items() if text is not None}))


def text_at(sdk, place):
    return sdk.tree[place.path].decode().split("\n")[place.line - 1 : place.last_line]


@pytest.mark.parametrize("release", [None, "3.160"])
def test_exports_are_pythons(tmp_path, release):
    tree = from_file(examples.SCHEMAS["orchard-2.0.0"], release)
    sdk = open_sdk(tree)

    def full(target):
        if isinstance(target, External):
            return target.dotted
        return f"{sdk.package}.{target.dotted if isinstance(target, Symbol) else target.name}".rstrip(".")

    ours = {
        full(module): {name: full(target) for name, target in module.exports.items()}
        for module in map(sdk.module, sdk.paths)
        if module.name != "_utilities" and module.package != "config"
    }
    pythons = run_program(f"modules = {list(ours)}" + ASK_PYTHON, write_tree(tree, tmp_path)).result
    assert ours == pythons


@pytest.mark.parametrize("release", [None, "3.160", "latest"])
@pytest.mark.parametrize(
    ("written", "dotted", "kind", "form"),
    [
        ("store.Bucket", "store.bucket.Bucket", SdkResource, "itself"),
        ("store.bucket.BucketArgs", "store.bucket.BucketArgs", ObjectClass, "itself"),
        ("store.Bucket.EmptyResult", "store.bucket.Bucket.EmptyResult", ObjectClass, "itself"),
        ("store.outputs.Rule", "store.outputs.Rule", ObjectClass, "itself"),
        ("store._inputs.RuleArgs", "store._inputs.RuleArgs", ObjectClass, "itself"),
        ("store.RuleArgsDict", "store._inputs.RuleArgsDict", ObjectClass, "typed dict"),
        ("store.get_bucket", "store.get_bucket.get_bucket", SdkFunction, "itself"),
        ("store.get_bucket_output", "store.get_bucket.get_bucket_output", SdkFunction, "output form"),
        ("store.get_bucket.GetBucketResult", "store.get_bucket.GetBucketResult", ObjectClass, "itself"),
        (
            "store.AwaitableGetBucketResult",
            "store.get_bucket.AwaitableGetBucketResult",
            ObjectClass,
            "awaitable",
        ),
        ("config.max_tries", "config.vars.max_tries", SdkMember, "itself"),
    ],
)
def test_a_program_names_a_symbol(release, written, dotted, kind, form):
    symbol = acme(release).resolve(written)
    assert (symbol.dotted, type(symbol.declaration), symbol.form, symbol.unread) == (dotted, kind, form, [])


@pytest.mark.parametrize("written", ["Bucket", "store.Rule", "store.Bucket.Other", "shop.Bucket", "store..x"])
def test_other_names_lead_nowhere(written):
    assert acme().resolve(written) is None


def test_names_in_annotations():
    module = acme().module("store.bucket")
    assert module.resolve("_root_enums.Tier").dotted == "_enums.Tier"
    assert module.resolve("outputs.Rule").dotted == "store.outputs.Rule"
    assert module.resolve("RuleArgs").dotted == "store._inputs.RuleArgs"
    assert module.resolve("pulumi.Archive") == External("pulumi.Archive")
    assert module.resolve("Vault") is None
    assert (
        acme(store__bucket=("from . import outputs\n", "")).module(module.name).resolve("outputs.Rule")
        is None
    )


@pytest.mark.parametrize(
    "edit",
    [
        {"store__init": ("from .bucket import *\n", "")},
        {"store__bucket": ("['BucketArgs', 'Bucket']", "[]")},
        {"store__init": ("from . import outputs\n", "from . import outputs\ndel Bucket\n")},
    ],
)
def test_a_lost_export_can_still_be_imported(edit):
    sdk = acme(**edit)
    assert sdk.resolve("store.Bucket") is None
    assert "Bucket" not in sdk.module("store").origins
    assert sdk.resolve("store.bucket.Bucket")


def test_only_what_runs_is_an_attribute():
    sdk = acme(init=("    store = _utilities.lazy_import('pulumi_acme.store')\n", ""))
    assert sdk.module("").get("store") is None
    assert isinstance(sdk.resolve("store"), SdkModule)


def test_a_missing_file_breaks_the_imports_of_it():
    assert acme().module("store").broken_imports == []
    sdk = acme(_utilities=None, store__vault=None)
    assert [(found.module, found.attribute) for found in sdk.module("store").broken_imports] == [
        ("..", "_utilities"),
        (".vault", ""),
    ]


def test_overlays_are_exported_and_the_last_import_wins():
    sdk = acme(
        store__init=("from ._inputs", "from .mine import *\nfrom ._inputs"),
        store__mine="from . import *\nfrom .bucket import Bucket as Pail\n"
        "\nclass Vault:\n    def open(self): ...\n"
        "\ndef helper(a,\n           b): ...\n\nOld = Vault\nLIMIT = 3\n",
    )
    assert sdk.resolve("store.Pail") == sdk.resolve("store.Bucket")
    assert sdk.resolve("store.Old").dotted == sdk.resolve("store.Vault").dotted == "store.mine.Vault"
    kinds = [type(sdk.resolve(f"store.{name}").declaration) for name in ("Vault", "helper", "LIMIT")]
    assert kinds == [Class, Def, type(None)]
    assert sdk.resolve("store.Vault").place[1:] == (4, 5)
    assert sdk.resolve("store.helper").place_of("b").line == 8
    assert not sdk.module("store").is_open


@pytest.mark.parametrize("overlay", ["def __getattr__(name): ...", "from os import *", "def ("])
def test_a_module_can_have_names_that_do_not_show(overlay):
    assert acme(mine=overlay).module("mine").is_open


def test_aliases_in_a_circle_lead_nowhere():
    assert acme(mine="a = b\nb = a\nfrom .mine import c").module("mine").exports == {}


@pytest.mark.parametrize(
    ("name", "members", "text"),
    [
        ("store.Bucket", ["rule"], "def rule(self)"),
        ("store.Bucket", ["empty"], "def empty(__self__"),
        ("store.Bucket", ["empty", "force"], "force: "),
        ("store.Bucket.EmptyResult", ["left"], "def left(self)"),
        ("store.RuleArgs", ["max_age"], "def max_age(self)"),
        ("store.get_bucket", ["name"], "def get_bucket(name: "),
        ("Tier", ["COLD"], 'COLD = "cold"'),
        ("config.max_tries", [], "def max_tries(self)"),
    ],
)
def test_lines_of_members(name, members, text):
    sdk = acme()
    (line,) = text_at(sdk, sdk.resolve(name).place_of(*members))
    assert line.lstrip().startswith(text)


def test_lines_of_a_declaration():
    sdk = acme()
    lines = text_at(sdk, sdk.resolve("Tier").place)
    assert (lines[0], lines[-1]) == ('@pulumi.type_token("acme:index:Tier")', '    COLD = "cold"')


def test_files_as_windows_saves_them():
    plain = acme()
    saved = {path: b"\xef\xbb\xbf" + text.replace(b"\n", b"\r\n") for path, text in plain.tree.items()}
    sdk = open_sdk(MemoryTree(saved))
    for name in ("store.Bucket", "store.RuleArgs", "config.max_tries"):
        ours, theirs = sdk.resolve(name), plain.resolve(name)
        assert (ours.declaration, ours.place) == (theirs.declaration, theirs.place)


def test_one_name_unpacks_few_files(tmp_path, monkeypatch):
    tree, unpacked = open_tree(write_zip(tmp_path / "acme.zip", acme().tree)), []
    read = type(tree).__getitem__
    monkeypatch.setattr(
        type(tree), "__getitem__", lambda self, path: unpacked.append(path) or read(self, path)
    )

    sdk = pickle.loads(pickle.dumps(open_sdk(tree)))
    assert sdk.resolve("store.Bucket").declaration.token == "acme:store:Bucket"
    assert "pulumi_acme/store/bucket.py" in unpacked
    assert not {"pulumi_acme/store/vault.py", "pulumi_acme/provider.py"} & set(unpacked)


def test_a_class_with_two_typed_dicts_is_found_without_parsing_its_file(monkeypatch):
    tree = from_parts(
        types={"acme:index:Rule": object_of(name=STRING)},
        functions={"acme:index:getBucket": {"inputs": object_of(rule=ref("acme:index:Rule"))}},
    )
    parsed, parse = [], files.parse
    monkeypatch.setattr(files, "parse", lambda source: parsed.append(source) or parse(source))
    twin = open_sdk(tree).resolve("RuleInputDict")
    assert (twin.form, twin.declaration.name) == ("typed dict", "Rule")
    assert not any(b"\nclass " in source for source in parsed)
