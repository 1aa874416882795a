"""A diff as a patch that `git apply` accepts."""

import re
from collections.abc import Iterable, Iterator

from sdkgen.linediff.results import FileDiff

_NEEDS_QUOTING = re.compile(rb'[^ -~]|["\\]')


def patch(files: Iterable[FileDiff]) -> Iterator[bytes]:
    for file in files:
        yield _header(file)
        yield file.binary_patch or file.unified


def file_patch(file: FileDiff) -> bytes:
    return b"".join(patch([file]))


def _header(file: FileDiff) -> bytes:
    old_path = file.old_path or file.path
    old_name, new_name = _quoted(f"a/{old_path}"), _quoted(f"b/{file.path}")
    mode = "120000" if file.link else "100755" if file.executable else "100644"
    lines = [f"diff --git {old_name} {new_name}"]
    if file.status == "added":
        lines.append(f"new file mode {mode}")
        old_name = "/dev/null"
    elif file.status == "removed":
        lines.append(f"deleted file mode {mode}")
        new_name = "/dev/null"
    elif file.status == "renamed":
        lines += [f"rename from {_quoted(old_path)}", f"rename to {_quoted(file.path)}"]
    if file.unified:
        # A tab tells `patch` where a name with spaces ends.
        lines += [
            f"{sign} {name}" + "\t" * (" " in name) for sign, name in (("---", old_name), ("+++", new_name))
        ]
    return "".join(f"{line}\n" for line in lines).encode()


def _quoted(path: str) -> str:
    name = path.encode("utf-8", "surrogateescape")
    escaped = _NEEDS_QUOTING.sub(lambda match: b"\\%03o" % match[0][0], name)
    return path if escaped == name else f'"{escaped.decode()}"'
