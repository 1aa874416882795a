"""Each refusal comes from a real process, under caps that unpacking the archive would break."""

import gzip
import struct
import tarfile
import zipfile

import pytest
from support.archives import write_folder, write_sdist, write_zip
from support.capped import only_linux, run_capped
from support.providers import run, write_schema

import sdkgen
from sdkgen.tree import limits, open_tree

pytestmark = only_linux


def refusal(path):
    empty = path.parent / "empty"
    empty.mkdir()
    done = run_capped("diff", empty, path, megabytes=400, cpu_seconds=10)
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert path.name in done.stderr
    return done.stderr


def with_declared_size(path, size):
    data = bytearray(path.read_bytes())
    position = -1
    while (position := data.find(b"PK\x01\x02", position + 1)) >= 0:
        struct.pack_into("<I", data, position + 24, size)
    path.write_bytes(data)
    return path


def gzipped_zeros(path, header, megabytes):
    path.write_bytes(gzip.compress(header) + gzip.compress(bytes(limits.MEGABYTE)) * megabytes)
    return path


def test_a_member_past_the_limit(tmp_path):
    path = with_declared_size(write_zip(tmp_path / "a.whl", {"a.py": ""}), limits.MAX_FILE_BYTES + 1)
    assert "a.py is larger than the limit" in refusal(path)


def test_members_that_add_up_past_the_limit(tmp_path):
    path = write_zip(tmp_path / "a.whl", dict.fromkeys("abcdefghijklmnopqrstuvwxyz", ""))
    assert "add up to more than the limit" in refusal(with_declared_size(path, limits.MAX_FILE_BYTES))


@pytest.mark.parametrize("compression", [zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_member_larger_than_it_says(tmp_path, compression):
    path = write_zip(tmp_path / "a.whl", {"a.py": bytes(4 * limits.MEGABYTE)}, compression)
    assert "damaged" in refusal(with_declared_size(path, 100))


def test_a_file_of_nothing_but_line_ends(tmp_path):
    assert "limit of 5,000,000 lines" in refusal(
        write_zip(tmp_path / "a.whl", {"a.whl.txt": "\n" * 50_000_000})
    )


def test_two_million_members(tmp_path):
    one = write_zip(tmp_path / "a.whl", {"a": ""}).read_bytes()
    start, end = one.index(b"PK\x01\x02"), one.index(b"PK\x05\x06")
    directory = one[start:end] * 2_000_000
    record = struct.pack("<4s4H2IH", b"PK\x05\x06", 0, 0, 1, 1, len(directory), start, 0)
    (tmp_path / "a.whl").write_bytes(one[:start] + directory + record)
    assert "more than the limit of 100,000 files" in refusal(tmp_path / "a.whl")


@pytest.mark.parametrize("kind", [tarfile.REGTYPE, tarfile.XHDTYPE, tarfile.GNUTYPE_LONGNAME])
def test_a_tar_member_or_header_of_a_gigabyte(tmp_path, kind):
    info = tarfile.TarInfo("a-1/big")
    info.type, info.size = kind, 1024 * limits.MEGABYTE
    assert "limit" in refusal(gzipped_zeros(tmp_path / "a.tar.gz", info.tobuf(), 1025))


def test_tar_members_that_add_up_past_the_limit(tmp_path):
    info = tarfile.TarInfo("a-1/big")
    info.size = 300 * limits.MEGABYTE
    path = gzipped_zeros(tmp_path / "a.tar.gz", info.tobuf(), 300)
    path.write_bytes(path.read_bytes() * 8)
    assert "add up to more than the limit" in refusal(path)


def test_a_huge_file_in_a_folder(tmp_path):
    (tmp_path / "sdk").mkdir()
    with open(tmp_path / "sdk/big", "wb") as file:
        file.truncate(limits.MAX_FILE_BYTES + 1)
    assert "big is larger than the limit" in refusal(tmp_path / "sdk")


@pytest.mark.parametrize(("name", "byte"), [("a.txt", 1), ("a", 0x1B), ("a.py", 0), ("a", 0xFF)])
def test_a_hundred_megabytes_of_control_bytes(tmp_path, name, byte):
    path = write_zip(tmp_path / "a.whl", {name: bytes([byte]) * 100_000_000})
    assert f"{name} has more than the limit of 10,000,000 control" in refusal(path)


def test_large_text_and_large_binaries_are_read(tmp_path):
    files = {"a.py": "# é, a line\r\n".encode() * 2_000_000, "plugin": bytes(30_000_000)}
    assert dict(open_tree(write_zip(tmp_path / "a.whl", files))) == files


@pytest.mark.parametrize("kind", ["wheel", "sdist", "folder"])
@pytest.mark.parametrize("fault", ["deep", "control"])
def test_every_command_refuses(tmp_path, monkeypatch, kind, fault):
    monkeypatch.chdir(tmp_path)
    sdkgen.generate(write_schema(tmp_path / "s.json"), "old")
    files = dict(open_tree("old"))
    if fault == "deep":
        files["pulumi_acme/" + "a/" * 120 + "b.py"] = files["pulumi_acme/provider.py"]
    else:
        files["pulumi_acme/provider.py"] += b"\1" * (limits.MAX_UNUSUAL_BYTES + 1)
    commands = ["audit", "audit --format json", "extract", "check s.json", "diff --api old"]
    commands += [f"diff --format {name} old" for name in ("text", "patch", "json", "html", "markdown")]
    if kind == "folder":
        new = write_folder(tmp_path / "new", files)
        commands.append("rewrite")
    else:
        new = write_zip(tmp_path / "a.whl", files) if kind == "wheel" else write_sdist(tmp_path, files)
    for command in commands:
        result = run(*command.split(), new)
        assert (result.exit_code, "the limit of" in result.stderr) == (2, True), command
