"""Copies `REV:PATH` out of the git repository of the working folder. git itself reads the spelling."""

import atexit
import os
import posixpath
import subprocess
import tempfile
from functools import cache
from pathlib import Path, PureWindowsPath
from shutil import rmtree
from typing import NamedTuple

from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import limits

_FROM_HERE = ("./", "../")
_LFS_POINTER = b"version https://git-lfs."


class _Blob(NamedTuple):
    path: str
    id: str
    size: int
    is_executable: bool = False


def copy_of(argument: str) -> str:
    """A file or folder with the name that it has in the repository."""
    found = _git(argument, "rev-parse", "--verify", "--end-of-options", argument, check=False)
    if not found:
        _git(argument, "cat-file", "-t", "--end-of-options", argument)  # says what is missing
    name = posixpath.basename(posixpath.normpath(argument.rpartition(":")[2]))
    return _copy(found.decode().strip(), name if name.strip(".") else "root", argument)


def beside(argument: str, relative: str) -> str:
    """What the file `REV:PATH` means by a relative path: that path at the same revision."""
    revision, _, path = argument.rpartition(":")
    joined = posixpath.normpath(posixpath.join(posixpath.dirname(path), relative.replace("\\", "/")))
    return f"{revision}:{'./' if path.startswith(_FROM_HERE) else ''}{joined}"


def in_working_tree(argument: str) -> str:
    """Where the PATH of `REV:PATH` is checked out."""
    path = argument.rpartition(":")[2]
    root = (
        "" if path.startswith(_FROM_HERE) else os.fsdecode(_git(argument, "rev-parse", "--show-cdup").strip())
    )
    return os.path.normpath(root + path)


@cache
def _copy(object_id: str, name: str, argument: str) -> str:
    scratch = tempfile.mkdtemp(prefix="sdkgen-")
    atexit.register(rmtree, scratch, ignore_errors=True)
    root = Path(scratch, name)
    if _git(argument, "cat-file", "-t", object_id).strip() == b"blob":
        blobs = [_Blob("", object_id, int(_git(argument, "cat-file", "-s", object_id)))]
    else:
        root.mkdir()
        blobs = _blobs_in(object_id, argument)
    _check(blobs, argument)
    _write(blobs, root, argument)
    return str(root)


def _blobs_in(tree_id: str, argument: str) -> list[_Blob]:
    blobs = []
    for entry in _git(argument, "ls-tree", "-r", "-z", "--long", "--full-tree", tree_id).split(b"\0")[:-1]:
        facts, _, path = os.fsdecode(entry).partition("\t")
        mode, kind, object_id, size = facts.split()
        if kind == "blob":  # a submodule's files are in another repository
            blobs.append(_Blob(path, object_id, int(size), mode == "100755"))
    return blobs


def _check(blobs: list[_Blob], argument: str) -> None:
    limits.check_count(argument, len(blobs))
    total = 0
    for blob in blobs:
        total += blob.size
        limits.check_sizes(argument, blob.path or "the file", blob.size, total)
        limits.check_depth(argument, blob.path)
        if (path := PureWindowsPath(blob.path)).anchor or ".." in path.parts:
            raise SdkgenError(Problem(f"the path {blob.path!r} leads out of the folder", argument))


def _write(blobs: list[_Blob], root: Path, argument: str) -> None:
    """A link becomes a file that holds its target, as it does in every tree."""
    command = ["git", "cat-file", "--batch"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as git:
        assert git.stdin and git.stdout
        for blob in blobs:
            git.stdin.write(f"{blob.id}\n".encode())
            git.stdin.flush()
            if not git.stdout.readline().endswith(f" blob {blob.size}\n".encode()):
                raise SdkgenError(Problem(f"git cannot read {blob.path or 'the file'}", argument))
            content = git.stdout.read(blob.size)
            git.stdout.readline()
            if not blob.path and content.startswith(_LFS_POINTER):
                hint = "check the revision out, and give the file"
                raise SdkgenError(Problem("the repository holds only a pointer to Git LFS", argument, hint))
            (root / blob.path).parent.mkdir(parents=True, exist_ok=True)
            (root / blob.path).write_bytes(content)
            if blob.is_executable:
                (root / blob.path).chmod(0o755)


def _git(argument: str, *words: str, check: bool = True) -> bytes:
    try:
        done = subprocess.run(["git", *words], stdin=subprocess.DEVNULL, capture_output=True)
    except FileNotFoundError:
        raise SdkgenError(Problem("no such file or folder, and REV:PATH needs git", argument)) from None
    if done.returncode and check:
        reasons = done.stderr.decode(errors="replace").replace("fatal: ", "").strip().replace("\n", "\n  ")
        hint = "REV:PATH starts at the repository's root, and REV:./PATH here; a shallow clone may lack REV"
        raise SdkgenError(Problem(f"no such file or folder, and git says: {reasons}", argument, hint))
    return b"" if done.returncode else done.stdout
