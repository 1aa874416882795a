"""Submodules are lazy and real, by whatever path the SDK is imported."""

import pytest
from support.running import run_program, write_tree
from support.sdks import STRING, from_parts, in_and_out

PARTS = {
    "config": {"variables": {"region": STRING}},
    "resources": {
        "acme:hot:Oven": in_and_out(fuel=STRING),
        "acme:hot/deep/down:Pit": in_and_out(fuel=STRING),
    },
    "types": {"acme:hot:Size": {"type": "string", "enum": [{"value": "big"}]}},
}
# Lists the files of the SDK as they are run.
COUNT_RUNS = """
import sys
ran = []
sys.addaudithook(lambda event, args: event == "exec" and ran.append(getattr(args[0], "co_filename", "")))
def runs(ending):
    return sum(path.replace("\\\\", "/").endswith(ending) for path in ran)
"""


@pytest.fixture(scope="module", params=[None, "3.148", "latest"])
def release(request):
    return request.param


@pytest.fixture(scope="module")
def sdk(release, tmp_path_factory):
    return write_tree(from_parts(release, **PARTS), tmp_path_factory.mktemp("sdk"))


def test_a_submodule_is_lazy_and_then_real(sdk):
    program = """
import importlib, types
from pulumi_acme import config, hot
result = [runs("hot/__init__.py"), "pulumi_acme.hot" in sys.modules]
assert hot.Size.BIG.value == "big" and type(hot) is types.ModuleType
result += [runs("hot/__init__.py"), runs("deep/__init__.py")]
deep = hot.deep
import pulumi_acme.hot.deep.down.pit, pulumi_acme.config.vars
assert deep is sys.modules["pulumi_acme.hot.deep"] is pulumi_acme.hot.deep
assert config is sys.modules["pulumi_acme.config"] and config.region == "north"
result += [runs(file) for file in ("down/pit.py", "deep/__init__.py", "config/vars.py", "config/__init__.py")]
assert importlib.reload(hot) is hot is importlib.import_module("pulumi_acme.hot")
assert importlib.reload(pulumi_acme).hot is hot
"""
    run = run_program(COUNT_RUNS + program, sdk, config={"acme:region": "north"})
    assert run.result == [0, False, 1, 0, 1, 1, 1, 1]


def test_what_is_set_on_an_unused_submodule_stays(sdk):
    program = """
        from pulumi_acme import hot
        hot.Oven = "replaced"
        from pulumi_acme.hot import Oven
        result = [Oven, "down" in vars(hot.deep)]
    """
    assert run_program(program, sdk).result == ["replaced", True]


@pytest.mark.parametrize("use", ["", "hot.Oven, config.region"], ids=["unused", "used"])
def test_a_dynamic_provider_may_use_submodules(sdk, use):
    program = f"""
        import base64, dill, pulumi.dynamic
        from pulumi.dynamic.dynamic import serialize_provider
        from pulumi_acme import config, hot

        class Baker(pulumi.dynamic.ResourceProvider):
            def create(self, props):
                return [hot.Size.BIG.value, config.region]

        {use}
        result = serialize_provider(Baker())
    """
    pickled = run_program(program, sdk).result
    elsewhere = f"import base64, dill; result = dill.loads(base64.b64decode({pickled!r})).create(None)"
    assert run_program(elsewhere, sdk, config={"acme:region": "north"}).result == ["big", "north"]


def test_threads_wait_for_the_one_that_runs_the_module(release, tmp_path):
    files = dict(from_parts(release, **PARTS))
    files["pulumi_acme/hot/_enums.py"] += b"import time; time.sleep(0.2)\n"
    program = """
from concurrent.futures import ThreadPoolExecutor
from pulumi_acme import hot

def by_statement():
    from pulumi_acme.hot import Oven
    return Oven

with ThreadPoolExecutor(8) as pool:
    found = [pool.submit(use) for use in [lambda: hot.Oven, by_statement] * 4]
result = [len({future.result() for future in found}), runs("hot/__init__.py")]
"""
    assert run_program(COUNT_RUNS + program, write_tree(files, tmp_path)).result == [1, 1]


def test_a_failed_import_is_tried_again(tmp_path):
    files = dict(from_parts(**PARTS))
    files["pulumi_acme/hot/oven.py"] += b"import os; os.environ['ACME_READY']\n"
    program = """
        import os, sys
        from pulumi_acme import hot
        try:
            hot.Oven
        except KeyError as error:
            os.environ[error.args[0]] = "yes"
        result = [os.environ["ACME_READY"], hot.Oven.__name__, hot is sys.modules["pulumi_acme.hot"]]
    """
    assert run_program(program, write_tree(files, tmp_path)).result == ["yes", "Oven", True]


@pytest.mark.parametrize("path", ["vendor.pulumi_acme", "gen.python.renamed"])
def test_another_import_path(release, path, tmp_path):
    for name, content in from_parts(release, **PARTS).items():
        if name.startswith("pulumi_acme/"):
            write_tree({name.replace("pulumi_acme", path.replace(".", "/")): content}, tmp_path)
    program = f"""
        import sys, {path} as sdk
        from pulumi.runtime import rpc
        pit = sdk.hot.deep.down.Pit("pit", fuel="peat")
        from pulumi.runtime.sync_await import _sync_await
        urn = _sync_await(sdk.hot.Oven("oven").urn.future())
        oven = rpc.get_resource_module("acme", "hot", "").construct("oven", "acme:hot:Oven", urn)
        result = [sdk.config.region, type(oven).__module__, "pulumi_acme" in sys.modules]
    """
    run = run_program(program, tmp_path, config={"acme:region": "north"})
    assert run.result == ["north", f"{path}.hot.oven", False]
    assert (run.inputs("pit"), run.resource("pit")["version"]) == ({"fuel": "peat"}, "1.0.0")


@pytest.mark.parametrize("installed", ["1.0.0", "7.0.0"])
def test_a_vendored_copy_beside_an_installed_one(installed, tmp_path):
    write_tree(from_parts(**PARTS), tmp_path / "program/vendor")
    metadata = {
        f"pulumi_acme-{installed}.dist-info/METADATA": f"Name: pulumi_acme\nVersion: {installed}\n".encode()
    }
    write_tree({**from_parts(**PARTS, version=installed), **metadata}, tmp_path / "site")
    program = """
        import pulumi_acme, vendor.pulumi_acme
        ovens = vendor.pulumi_acme.hot.Oven("vendored"), pulumi_acme.hot.Oven("installed")
        result = [type(oven).__module__ for oven in ovens]
    """
    run = run_program(program, tmp_path / "program", tmp_path / "site")
    assert run.result == ["vendor.pulumi_acme.hot.oven", "pulumi_acme.hot.oven"]
    assert [run.resource(name)["version"] for name in ("vendored", "installed")] == ["1.0.0", installed]
