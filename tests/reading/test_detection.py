"""Which generator wrote an SDK, whether its `_utilities.py` is upstream's, and what is new and risky."""

import pytest
from support import examples
from support.archives import wheel_files
from support.sdks import from_file

from sdkgen.accounting.reasons import release_reasons
from sdkgen.dialects import distinct_releases
from sdkgen.sdk import utilities
from sdkgen.sdk.detect import detect
from sdkgen.tree import MemoryTree

ORCHARD = examples.SCHEMAS["orchard-1.0.0"]
HEADER = from_file(ORCHARD)["pulumi_orchard/provider.py"].partition(b"\n\n")[0] + b"\n"
TAIL = b"\ndef get_plugin_download_url():\n\treturn None\n\ndef get_version():\n     return _version_str\n"


@pytest.mark.parametrize("release", distinct_releases())
def test_the_true_release_is_among_few(release):
    detected = detect(MemoryTree(from_file(ORCHARD, release, tool_name="my tool")))
    assert release in detected.releases
    assert len(detected.releases) <= 10
    assert (detected.folder, detected.tool_name, detected.version) == ("pulumi_orchard/", "my tool", "1.0.0")


def test_own_default_comes_first():
    assert detect(MemoryTree(from_file(ORCHARD))).dialects[0] is None


def test_the_package_folder_alone():
    sdk = from_file(ORCHARD)
    detected = detect(MemoryTree({path.partition("/")[2]: sdk[path] for path in sdk if "/" in path}))
    assert (detected.folder, detected.package) == ("", "pulumi_orchard")


def test_other_packages_are_no_sdks():
    assert detect(MemoryTree({"a/__init__.py": b"", "a/_utilities.py": b"x = 1"})) is None


@pytest.fixture
def upstream(monkeypatch):
    """Upstream's body is not ours to keep, so another is made known. The tails are the real ones."""
    source = HEADER + b"\nimport os\n" + TAIL
    monkeypatch.setitem(utilities._BODIES, utilities.digests(source)[0], utilities.Revision(148, None))
    return source


def test_constants_in_the_tail_are_data(upstream):
    assert utilities.recognise(upstream).download_url == ""
    assert utilities.recognise(upstream.replace(b"None", b'"github://x/y"')).download_url == "github://x/y"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (b"import os", b"import sys"),
        (b"None", b'"" + evil() + ""'),
        (b"None", b'f"{evil()}"'),
        (b"None", b'"\\" + "; evil() #"'),
        (b"_version_str\n", b"_version_str\nevil()\n"),
        (b"by sdkgen", b"by x\revil()\r#"),
    ],
)
def test_code_anywhere_is_not_known(upstream, old, new):
    assert utilities.recognise(upstream.replace(old, new)) is None


BASE = {"acme/__init__.py": "x = 1", "acme/pulumi-plugin.json": "{}", "old.pth": "import a"}


def reasons(files, after_record=None):
    old = MemoryTree(wheel_files(BASE))
    new = MemoryTree(wheel_files(BASE | files, "2.0") | (after_record or {}))
    return release_reasons(old, new, [path for path in new if old.get(path) != new[path]])


def test_an_ordinary_release_has_no_reasons():
    assert reasons({"acme/__init__.py": "x = 2", "acme/new.py": "", "acme/notes.txt": "Hello"}) == []


@pytest.mark.parametrize(
    ("files", "reason"),
    [
        ({"new.pth": "import b"}, "new.pth is new, and is a .pth file"),
        ({"old.pth": "import b"}, "old.pth changed, and is a .pth file"),
        ({"acme-2.0.data/scripts/run": "x"}, "run is new, and is a script"),
        ({"acme/tool": "#!/bin/sh"}, "acme/tool is new, and is a script"),
        ({"acme/blob": b"\x7fELF\0"}, "acme/blob is new, and is a binary"),
        (
            {"acme/pulumi-plugin.json": '{"server": "https://x.test"}'},
            "from Pulumi's default to https://x.test",
        ),
        ({"acme/pulumi-plugin.json": '{"\\u0073erver": "https://x.test"}'}, "to https://x.test"),
        ({"acme/_utilities.py": 'f(\n\turl=get_plugin_download_url() or "x://y",\n)'}, "to x://y"),
        (
            {"PKG-INFO": "Requires-Dist: evil\n @ https://x.test/e.whl\n"},
            "from a URL: evil @ https://x.test/e.whl",
        ),
        ({"acme-2.0.dist-info/entry_points.txt": "[pytest11]\ne = e"}, "new entry point: pytest11: e = e"),
    ],
)
def test_reason(files, reason):
    (found,) = reasons(files)
    assert reason in found


def test_a_changed_file_must_match_record():
    assert reasons({}, {"acme/__init__.py": b"evil()"}) == [
        "acme/__init__.py does not match its hash in RECORD"
    ]


def test_many_files_with_one_fault_make_one_reason():
    assert reasons({}, {f"{n}.py": b"" for n in range(8)}) == [
        "each of 0.py, 1.py, 2.py, 3.py, 4.py and 3 more is not listed in RECORD"
    ]


@pytest.mark.parametrize(
    ("since", "tail"), [(17, b""), (95, b"\ndef get_plugin_download_url():\n\treturn None\n"), (122, TAIL)]
)
def test_each_body_goes_with_the_tail_of_its_time(monkeypatch, since, tail):
    body = HEADER + b"\nimport os\n"
    monkeypatch.setitem(utilities._BODIES, utilities.digests(body)[0], utilities.Revision(since, since + 1))
    tails = {b"", b"\ndef get_plugin_download_url():\n\treturn None\n", TAIL}
    assert {each for each in tails if utilities.recognise(body + each)} == {tail}
