"""Which files are a project's, and what of an SDK they reach."""

import pytest
from support.archives import write_folder
from support.sdks import from_parts

from sdkgen.program.import_lines import imports_among, imports_in_text
from sdkgen.program.project import read_project
from sdkgen.program.reach import reach
from sdkgen.program.source import SourceFile
from sdkgen.program.tracing import trace
from sdkgen.sdk.model import open_sdk
from sdkgen.support.errors import SdkgenError


@pytest.fixture
def read(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def write_and_read(files, *paths):
        write_folder(tmp_path, files)
        return read_project(paths or ["."])

    return write_and_read


def test_environments_generated_sdks_and_ignored_files_are_left_out(read):
    kept = ["a.py", "app/b.py", "app/keep_pb2.py"]
    others = ["env/lib/c.py", ".tox/d.py", "out/e.py", "app/f_pb2.py", "sdks/x/_utilities.py", "app/g.py"]
    files = dict.fromkeys([*kept, *others, "env/pyvenv.cfg", "sdks/x/pulumi-plugin.json", ".git/HEAD"], "")
    files |= {".gitignore": "\ufeff/out/\r\n*_pb2.py\r\n", "app/.gitignore": "!keep_pb2.py\n/g.py\n"}
    assert list(read(files).files) == kept
    assert list(read({}, "app", "app/b.py").files) == kept[1:]
    assert list(read({}, "out", "app/g.py").files) == ["app/g.py", "out/e.py"]


def test_a_linked_folder_is_read_if_it_is_imported(read, tmp_path):
    write_folder(
        tmp_path,
        {"app/main.py": "from shared import net\n", "lib/net.py": "import shared.up\n", "big/a.py": ""},
    )
    for link, target in {"app/shared": "lib", "app/data": "big", "lib/up": "lib"}.items():
        (tmp_path / link).symlink_to(tmp_path / target)
    assert list(read({}, "app").files) == ["app/main.py", "app/shared/net.py"]


def test_a_missing_path_is_an_error(read):
    with pytest.raises(SdkgenError, match="no such file"):
        read({}, "absent")


@pytest.mark.parametrize(
    "content",
    [b"x = '\xff'", "x = 1".encode("utf-16"), b"x = \0", b"(" * 500, b"x = " + b"-" * 100_000 + b"1"],
)
def test_what_is_not_python_is_named(read, content):
    project = read(
        {"bad.py": content, "good.py": "import a.b\ndef f():\n    from c import d\nfrom . import e"}
    )
    assert ([each.file for each in project.unparsed], project.imported_packages) == (["bad.py"], {"a", "c"})


def test_imports_find_the_nearest_module_and_shared_code(read):
    files = {
        f"{name}/__main__.py": "import parts, shared.tools\nparts.kind(), shared.tools.kind()"
        for name in "ab"
    }
    files |= {f"{name}/parts.py": f"from pulumi_acme import {name.upper()} as kind" for name in "ab"}
    files |= {"src/shared/__init__.py": "", "src/shared/tools.py": "from pulumi_acme import C as kind"}
    files |= {"src/shared/pulumi_acme.py": "", "pulumi_acme/notes/x.py": ""}
    calls = trace(read(files), {"pulumi_acme"}).calls
    assert [(each.site.file.file[0], each.callee.dotted[-1]) for each in calls] == list(
        zip("aabb", "ACBC", strict=True)
    )


def test_a_long_chain_of_imports_and_a_long_sum_are_followed(read):
    files = {f"m{n}.py": f"from m{n + 1} import kind" for n in range(600)}
    files |= {"m600.py": "from pulumi_acme import Box as kind", "a.py": "import m0\nm0.kind()" + " + 1" * 600}
    uses = trace(read(files), {"pulumi_acme"})
    assert ([each.callee.dotted for each in uses.calls], uses.gaps) == (["pulumi_acme.Box"], [])


def test_reach(read):
    names = ("index:Box", "net:Gate", "net:Wire", "yard:Shed", "dns:Zone", "mail:Route")
    sdk = open_sdk(from_parts(resources={f"acme:{name}": {} for name in names}))
    program = """import pulumi_acme as acme, plugins
from pulumi_acme.yard import *
def unused(box: "acme.Box"):
    return
    acme.net.Gate.get("a", "id")
getattr(acme.dns, plugins.kind)
plugins.load([acme.mail])
"acme:net:Wire"
"""
    found = reach(read({"main.py": program}), sdk, "acme")
    assert {each.dotted for each in found.symbols} == {"box.Box", "net.gate.Gate"}
    assert {each.name for each in found.modules} == {"", "box", "net", "net.gate", "yard", "dns", "mail"}
    assert [(each.line, each.target.name) for each in found.lost] == [(2, "yard"), (6, "dns"), (7, "mail")]
    assert found.tokens == {"acme:net:Wire"}


def test_reach_has_what_is_only_asked_for_or_looked_up_by_name(read):
    sdk = open_sdk(
        from_parts(resources={f"acme:{name}": {} for name in ("index:Box", "net:Gate", "dns:Zone")})
    )
    program = """from pulumi_acme import net, dns
import pulumi_acme
hasattr(pulumi_acme, "Box")
eval("net.Gate")
"""
    found = reach(read({"main.py": program}), sdk, "acme")
    assert {each.dotted for each in found.symbols} == {"box.Box"}
    assert [(each.line, each.target.name) for each in found.lost] == [(4, "net")]


@pytest.mark.parametrize(
    "text",
    [
        "import a, b.c as d, e . f\nfrom .. import g\nfrom .h.i import (j,  # k), l\n    m as n)\n",
        "if a: import b; from c import d\nelse:\n\tfrom . e import *\n",
        "from a \\\n  import b, \\\n c\nimport \\\n d\n",
        "# c:\\\nimport a\nx = 'import ('; import b\nfrom.import(c)\nimport_d = reimport = 1\n",
    ],
)
def test_the_text_shows_every_import(text):
    found = [each for each in imports_in_text(text) if each.module or each.level]
    assert found == list(imports_among(SourceFile("a.py", b"", text).imports))


def test_much_unrelated_code_is_parsed_only_where_the_program_leads(read):
    files = {
        "main.py": "from lib import sizes, torn\nfrom infra import acme\nacme.Box('a', **sizes.SMALL)\n",
        "infra.py": "import pulumi_acme as acme\n",
        "lib/sizes.py": "SMALL = {'size': 1}\n",
        "lib/torn.py": "def (",
        "web/torn.py": "def (",
        "web/views.py": "import flask\n" + "x = 1\n" * 60_000,
        "web/notes.py": "# deployed by pulumi\ndef view(request): return request.user\n",
    }
    project = read(files)
    uses = trace(project, {"pulumi_acme"})
    assert [list(call.arguments.keywords.entries) for call in uses.calls] == [["size"]]
    assert not uses.blind_reads
    assert "flask" in project.imported_packages
    assert [each.file for each in project.unparsed] == ["lib/torn.py"]
    assert [each.file for each in read({"web/views.py": ""}).unparsed] == ["lib/torn.py", "web/torn.py"]
