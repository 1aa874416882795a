"""git is the judge: it must accept our patches, and find the same hunks."""

import os
import random
import shutil
import subprocess

import pytest
from support.archives import wheel_files, write_folder

import sdkgen
from sdkgen.linediff import compare_file
from sdkgen.report.diff_patch import patch
from sdkgen.tree import open_tree

pytestmark = pytest.mark.skipif(not shutil.which("git"), reason="needs git")

TEXT = "".join(f"line {number}\n" for number in range(40))
NOISE = random.Random(0).randbytes(3000) + b"\0"
CASES = {
    "final newline": ({"a": "x", "b": "x\n", "c": "x\ny"}, {"a": "x\n", "b": "x", "c": "z\ny", "d": "new"}),
    "empty files": (
        {"gone": "", "filled": "", "emptied": "x\n"},
        {"d/new": "", "filled": "y\n", "emptied": ""},
    ),
    "only an empty file added": ({"a": "x"}, {"a": "x", "b": ""}),
    "binary": (
        {"a.so": NOISE, "gone.so": b"\0old", "text": TEXT, "void": b"", "to-void": b"\0"},
        {
            "a.so": NOISE + b"!",
            "d/new.so": b"\0\1\2new and longer",
            "text": b"\0",
            "void": b"\0",
            "to-void": b"",
        },
    ),
    "NUL far into a text": ({"a": TEXT * 40 + "\0a\n"}, {"a": TEXT * 40 + "\0b\n"}),
    "odd names": (
        {"a b": "1\n", "é.py": "1\n", "was here": TEXT},
        {"a b": "2\n", "é.py": "2\n", "is hère": TEXT, "new and empty": "", "-dash": "-- a\n++ b\n@@ c\n"},
    ),
    "renames": ({"a/m.py": TEXT, "a/n.so": NOISE}, {"b/m.py": TEXT + "more\n", "b/n.so": NOISE + b"\0"}),
    "line ends": (
        {"a": TEXT, "b": "x\r\ny\r\n", "c": "x\ry"},
        {"a": TEXT.replace("\n", "\r\n"), "b": "x\r\n", "c": "x\rz"},
    ),
    "not UTF-8": ({"a": b"caf\xe9\n"}, {"a": b"caf\xe8\n\x1b[2J"}),
    "a file becomes a folder": ({"a": "1\n", "b/c": "three\n"}, {"a/b": "2\n2\n2\n", "b": "4\n"}),
    "wheels": (wheel_files({"acme/a.py": "1\n"}, "1.0"), wheel_files({"acme/a.py": "2\n"}, "2.0")),
}


def git(*arguments, **options):
    environment = os.environ | {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1"}
    return subprocess.run(["git", *arguments], capture_output=True, env=environment, **options)


def assert_patch_turns_old_into_new(old, new):
    text = b"".join(patch(sdkgen.diff(old, new, patch=True).files))
    git("init", "-q", cwd=old)
    done = git("apply", input=text, cwd=old)
    assert done.returncode == 0, done.stderr
    patched, wanted = open_tree(old), open_tree(new)
    assert (dict(patched), patched.oddities) == (dict(wanted), wanted.oddities)


@pytest.mark.parametrize("case", CASES)
@pytest.mark.parametrize("backwards", [False, True])
def test_a_patch_turns_old_into_new(tmp_path, case, backwards):
    old, new = CASES[case][:: -1 if backwards else 1]
    assert_patch_turns_old_into_new(write_folder(tmp_path / "old", old), write_folder(tmp_path / "new", new))


@pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and any character in a name")
def test_links_and_names_with_control_characters(tmp_path):
    old = write_folder(tmp_path / "old", {"becomes-link": "target", 'a"b\\c\td\ne': "1\n"})
    new = write_folder(tmp_path / "new", {"becomes-file": "x", 'a"b\\c\td\ne': "2\n"})
    for link, target in [
        (old / "becomes-file", "x"),
        (new / "becomes-link", "target"),
        (old / "l", "1"),
        (new / "l", "2"),
    ]:
        link.symlink_to(target)
    assert_patch_turns_old_into_new(old, new)


@pytest.mark.parametrize("seed", range(12))
def test_hunks_are_gits(tmp_path, seed):
    generator = random.Random(seed)
    words = ["", "def f():", "class C:", "    pass", "    x = 1", "        return x", "}"]
    old = [generator.choice(words) + generator.choice(["", f" # {n}"]) for n in range(10 + seed * 300)]
    new = [line for kept in old for line in generator.choices([[kept], [], [kept, "y"]], [20, 1, 1])[0]]
    texts = {"old": "\n".join(old).encode(), "new": "\n".join([*new, "end\n"]).encode()}
    expected = git("diff", "--no-index", "old", "new", cwd=write_folder(tmp_path, texts)).stdout
    assert compare_file("a", *texts.values()).unified == expected[expected.index(b"\n@@ ") + 1 :]
