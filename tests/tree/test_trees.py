import gzip
import io
import os
import pickle
import random
import tarfile
import zipfile
import zlib

import pytest
from support.archives import encoded, wheel_files, write_folder, write_sdist, write_wheel, write_zip

from sdkgen import SdkgenError
from sdkgen.tree import Oddity, Tree, is_archive, open_tree

FILES = encoded({"acme/__init__.py": "x = 1\n" * 500, "acme/py.typed": "", "acme/é ü.txt": b"\0\xff"})
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links and pipes")


@pytest.mark.parametrize(
    "compression", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA]
)
def test_a_wheel_reads_in_any_compression_and_after_pickling(tmp_path, compression):
    tree = open_tree(write_zip(tmp_path / "a.whl", wheel_files(FILES), compression))
    assert tree.kind == "wheel"
    assert dict(tree) == dict(pickle.loads(pickle.dumps(tree))) == wheel_files(FILES)


@pytest.mark.parametrize("compression", ["gz", "bz2", "xz"])
def test_an_sdist_loses_the_folder_around_its_files(tmp_path, compression):
    tree = open_tree(write_sdist(tmp_path, FILES, compression=compression))
    assert tree.kind == "sdist"
    assert {path: tree[path] for path in tree if path != "PKG-INFO"} == FILES


@pytest.mark.parametrize("name", ["acme-1.0-py3-none-any (1).whl", "acme.whl.zip", "download"])
def test_the_content_says_what_a_renamed_download_is(tmp_path, name):
    path = write_wheel(tmp_path, FILES).rename(tmp_path / name)
    assert is_archive(path)
    assert open_tree(path).kind == "wheel"


def test_a_folder_leaves_out_what_tools_put_there(tmp_path):
    kept = {**FILES, "pyproject.toml": b"", "acme/build/__init__.py": b"", "acme/dist/data.txt": b""}
    litter = ["acme/__pycache__/a.pyc", ".git/HEAD", "build/lib/acme/a.py", "dist/a.whl", "bin/setup.py"]
    litter += ["acme.egg-info/PKG-INFO", "env/pyvenv.cfg", "acme/.DS_Store", ".sdkgen-staging/acme/a.py"]
    tree = open_tree(write_folder(tmp_path, kept | dict.fromkeys(litter, b"")))
    assert dict(tree) == kept
    assert len(tree.skipped) == len(litter)


def test_an_archive_hides_nothing(tmp_path):
    assert "acme/__pycache__/a.pyc" in open_tree(write_wheel(tmp_path, {"acme/__pycache__/a.pyc": ""}))


@posix_only
def test_a_folder_follows_no_link_and_opens_no_pipe(tmp_path):
    write_folder(tmp_path, {"outside/secret": "secret", "sdk/a.py": ""})
    (tmp_path / "sdk/file").symlink_to("../outside/secret")
    (tmp_path / "sdk/folder").symlink_to("../outside")
    os.mkfifo(tmp_path / "sdk/pipe")
    tree = open_tree(tmp_path / "sdk")
    assert dict(tree) == {"a.py": b"", "file": b"../outside/secret", "folder": b"../outside"}
    assert tree.oddities == [("link", "file"), ("link", "folder"), ("special", "pipe")]
    assert tree.get("../outside/secret") is None


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_odd_zip_members_are_listed(tmp_path):
    escaping = ["../up.py", "/abs.py", "a/../../up.py", "C:/drive.py", "a\\..\\..\\up.py"]
    with zipfile.ZipFile(tmp_path / "a.whl", "w") as archive:
        for name, content in [("a/b.py", "1"), ("a/./b.py", "2"), *((name, "") for name in escaping)]:
            archive.writestr(name, content)
    tree = open_tree(tmp_path / "a.whl")
    assert dict(tree) == {"a/b.py": b"2"}
    assert [oddity.kind for oddity in tree.oddities] == ["duplicate"] + ["escapes"] * len(escaping)


def test_links_in_a_tar_are_not_followed(tmp_path):
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(tarfile.TarInfo("a-1/PKG-INFO"), io.BytesIO())
        for name, kind in [("soft", tarfile.SYMTYPE), ("hard", tarfile.LNKTYPE), ("pipe", tarfile.FIFOTYPE)]:
            info = tarfile.TarInfo(f"a-1/{name}")
            info.type, info.linkname = kind, "../elsewhere"
            archive.addfile(info)
    tree = open_tree(tmp_path / "a.tar")
    assert dict(tree) == {"PKG-INFO": b"", "soft": b"../elsewhere", "hard": b"../elsewhere"}
    assert tree.oddities == [Oddity("link", "soft"), Oddity("link", "hard"), Oddity("special", "pipe")]


def test_files_with_one_checksum_can_still_differ(tmp_path):
    assert zlib.crc32(b"plumless") == zlib.crc32(b"buckeroo")
    old, new, same = (
        open_tree(write_zip(tmp_path / f"{index}.whl", {"a": text}))
        for index, text in enumerate(["plumless", "buckeroo", "plumless"])
    )
    assert not old.same_file("a", new, "a")
    assert old.same_file("a", same, "a")


def test_asking_for_a_path_does_not_read_the_file():
    class Unreadable(Tree):
        def __getitem__(self, path):
            raise AssertionError(path)

        def __iter__(self):
            return iter(["a"])

        def __len__(self):
            return 1

    assert "a" in Unreadable()
    assert "b" not in Unreadable()


@pytest.mark.parametrize("write", [write_wheel, write_sdist])
def test_a_cut_archive_is_named(tmp_path, write):
    path = write(tmp_path, {"acme/a.bin": random.Random(0).randbytes(5000)})
    path.write_bytes(path.read_bytes()[:3000])
    with pytest.raises(SdkgenError, match="cut short") as caught:
        open_tree(path)
    assert caught.value.problems[0].where == str(path)


@pytest.mark.parametrize("write", [write_wheel, write_sdist])
def test_a_damaged_archive_never_yields_wrong_content_or_a_traceback(tmp_path, write):
    path = write(tmp_path, FILES)
    whole, expected = path.read_bytes(), set(open_tree(path).values())
    refused = 0
    for position in range(len(whole)):
        damaged = tmp_path / f"damaged-{position}"
        damaged.write_bytes(whole[:position] + bytes([whole[position] ^ 0x5A]) + whole[position + 1 :])
        try:
            assert set(open_tree(damaged).values()) <= expected, position
        except SdkgenError:
            refused += 1
    assert refused > len(whole) / 3


def test_an_sdist_in_several_gzip_streams_is_read_whole(tmp_path):
    def member(name, content):
        header = tarfile.TarInfo(name)
        header.size = len(content)
        return gzip.compress(header.tobuf() + content.ljust(tarfile.BLOCKSIZE, b"\0"), mtime=0)

    path = tmp_path / "a.tar.gz"
    path.write_bytes(member("a.py", b"a") + member("hidden.py", b"b") + member("a.py", b"a"))
    assert dict(open_tree(path)) == {"a.py": b"a", "hidden.py": b"b"}


def test_a_tar_that_was_cut_before_it_was_compressed_is_damaged(tmp_path):
    header = tarfile.TarInfo("a.py")
    header.size = 5000
    path = tmp_path / "a.tar.gz"
    path.write_bytes(gzip.compress(header.tobuf() + b"a" * 1000))
    with pytest.raises(SdkgenError, match="cut short"):
        open_tree(path)
