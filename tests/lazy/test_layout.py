"""The lazy layout loads little, and a program cannot otherwise tell it from the plain one."""

import json
import re

import pytest
from support import mill
from support.running import run_program, write_tree
from support.sdks import STRING, assert_compiles, finely_split, from_parts, in_and_out, object_of, ref

from sdkgen import SdkgenError
from sdkgen.lazy.layout import lazy_layout
from sdkgen.sdk.plain_view import plain_view
from sdkgen.tree import MemoryTree

RELEASES = [None, "latest", "3.150", "sdkgen-0.1.0"]
LOADED = "sorted(name.partition('.')[2] for name in sys.modules if name.startswith('pulumi_mill.'))"


@pytest.fixture(scope="module")
def plain():
    return MemoryTree(from_parts(**mill.schema()))


@pytest.fixture(scope="module")
def lazy(plain, tmp_path_factory):
    return write_tree(lazy_layout(plain), tmp_path_factory.mktemp("lazy"))


@pytest.mark.parametrize("release", RELEASES)
def test_it_reads_back_as_it_was_and_no_path_grows(release):
    plain = dict(from_parts(release, **mill.schema()))
    lazy = finely_split(MemoryTree(plain))
    assert_compiles(lazy)
    assert len(lazy) > len(plain) + 10
    assert dict(plain_view(lazy)) == plain
    assert max(map(len, lazy)) == max(map(len, plain))


@pytest.mark.parametrize("release", [None, "3.150"])
def test_every_name_is_there_and_the_same_is_sent(release, tmp_path):
    plain = MemoryTree(from_parts(release, **mill.schema()))
    source = f"{mill.PROGRAM}\nmodules = {mill.module_names(plain)}\n{mill.SURVEY}"
    before = run_program(source, write_tree(plain, tmp_path / "plain"))
    after = run_program(source, write_tree(finely_split(plain), tmp_path / "lazy"))
    assert json.loads(after.result) == json.loads(before.result)
    assert json.loads(after.result)["pulumi_mill.grind.stone:MeshArgs"].startswith("MeshArgs ")
    assert after.inputs("s") == {"drive": {"mainGear": {"firstTooth": {"maxSize": "3"}}}, "grade": "fine"}
    assert (after.inputs("s"), after.inputs("t")) == (before.inputs("s"), before.inputs("t"))


def test_only_what_is_used_is_loaded(lazy):
    source = f"""
        import sys, pulumi_mill as mill
        result = [{LOADED}]
        mill.grind.Stone
        result.append({LOADED})
        """
    at_first, later = run_program(source, lazy).result
    assert at_first == ["_lazy", "_utilities"]
    assert "grind.stone" in later
    assert not [name for name in later if re.search("sieve|flour|store|tower|provider", name)]
    assert len([name for name in later if "._inputs_" in name]) == 1  # nested types wait for a value


def test_a_function_is_not_hidden_by_its_module(lazy):
    source = """
        from pulumi_mill.grind.get_flour import GetFlourResult
        import pulumi_mill.grind.get_flour, pulumi_mill as mill
        from unittest import mock

        with mock.patch("pulumi_mill.grind.Sieve") as fake:
            assert mill.grind.Sieve is fake
        assert mill.grind.Sieve is mill.grind.sieve.Sieve
        assert not hasattr(mill.grind, "Nothing") and not hasattr(mill.grind.outputs, "Nothing")
        result = mill.grind.get_flour(name="rye").batch.max_size
        """
    assert (
        run_program(source, lazy, results={"mill:grind:getFlour": {"batch": {"maxSize": "2"}}}).result == "2"
    )


def test_pickles_threads_and_references_from_the_engine(lazy):
    source = """
        import pickle, sys, threading, dill
        from concurrent.futures import ThreadPoolExecutor
        import pulumi_mill as mill

        sys.setswitchinterval(1e-6)
        names = ["Stone", "Sieve", "GearArgs", "ToothArgs", "MeshArgs", "get_flour", "outputs", "Grade"] * 2
        barrier = threading.Barrier(len(names))
        def fetch(name):
            barrier.wait()
            return getattr(mill.grind, name)
        with ThreadPoolExecutor(len(names)) as pool:
            assert list(pool.map(fetch, names)) == [getattr(mill.grind, name) for name in names]

        gear = mill.grind.GearArgs(first_tooth=mill.grind.ToothArgs(grade=mill.grind.Grade.FINE))
        assert pickle.loads(pickle.dumps(gear)) == gear
        assert pickle.loads(b"cpulumi_mill.grind._inputs\\nGearArgs\\n.") is mill.grind.GearArgs
        assert dill.loads(dill.dumps([mill, mill.grind.outputs])) == [mill, mill.grind.outputs]

        made = pulumi.CustomResource("mill:store:Silo", "silo")
        module = pulumi.runtime.rpc.get_resource_module("mill", "store", "1.2.0")
        result = made.urn.apply(lambda urn: type(module.construct("silo", "mill:store:Silo", urn)).__name__)
        """
    assert run_program(source, lazy).result == "Silo"


def test_a_handwritten_module_still_runs_at_once(tmp_path):
    overlay = b"import sys\nfrom . import Tower\nsys.greeted = Tower.__name__\ndef greet(): return 'hello'\n"
    lazy = lazy_layout(from_parts(overlays={"welcome.py": overlay}, **mill.schema()))
    source = f"import sys, pulumi_mill as mill\nresult = [sys.greeted, mill.greet(), {LOADED}]"
    greeted, greeting, loaded = run_program(source, write_tree(lazy, tmp_path)).result
    assert (greeted, greeting) == ("Tower", "hello")
    assert "provider" not in loaded


def test_modules_that_import_each_other_keep_their_order():
    sdk = from_parts(
        "latest",
        types={"acme:net:Link": object_of(to=ref("acme:net:Node", "resources"))},
        resources={
            "acme:net:Bridge": {"properties": {"link": ref("acme:net:Link")}},
            "acme:net:Node": {"properties": {"link": ref("acme:net:Link")}},
            "acme:index:Site": in_and_out(name=STRING),
        },
    )
    lazy = finely_split(sdk)
    assert [path for path in lazy if "/net/" in path and lazy[path] != sdk.get(path)] == []
    assert lazy["pulumi_acme/__init__.py"] != sdk["pulumi_acme/__init__.py"]


def test_types_stay_together_if_code_was_added_to_them(plain):
    path = "pulumi_mill/grind/_inputs.py"
    for addition in (b"GearArgs.patched = True\n", b"def helper():\n    return GearArgs\n"):
        assert (
            lazy_layout(MemoryTree({**plain, path: plain[path] + addition}))[path] == plain[path] + addition
        )


def test_a_class_stays_with_one_that_its_code_names(plain):
    path = "pulumi_mill/grind/_inputs.py"
    edited = plain[path].replace(b'"first_tooth", first_tooth)', b'"first_tooth", MeshArgs())')
    lazy = finely_split(MemoryTree({**plain, path: edited}))
    (part,) = (lazy[each] for each in lazy if b"\nclass GearArgs:" in lazy[each])
    assert b"\nclass MeshArgs:" in part and b"\nclass DriveArgs:" not in part


def test_windows_line_ends_give_the_same_layout(plain):
    crlf = lazy_layout(MemoryTree({path: text.replace(b"\n", b"\r\n") for path, text in plain.items()}))
    assert {path: text.replace(b"\r\n", b"\n") for path, text in crlf.items()} == dict(lazy_layout(plain))


def test_the_support_modules_name_must_be_free():
    with pytest.raises(SdkgenError, match=r"needs the name _lazy\.py"):
        lazy_layout(from_parts(overlays={"_lazy.py": b""}, **mill.schema()))
