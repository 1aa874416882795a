"""What a distribution holds beside Python modules: its RECORD, its entry points, and files that can run."""

import re
from binascii import b2a_base64
from collections.abc import Mapping

from sdkgen.distribution.paths import dist_info_paths, is_dist_info
from sdkgen.tree import MODULE_SUFFIXES, Tree

ABSENT = "is listed in RECORD, and is missing"
_ENTRY_POINTS = re.compile(r"[^/]+\.(?:dist|egg)-info/entry_points\.txt")
_HAZARDS = {
    r"\.(?:pth|start)$": "a .pth file, which runs whenever Python starts",
    r"(?:^|\.data/\w+/)(?:site|user)customize(?:\.py$|/)": "a module that runs whenever Python starts",
    r"\.py[co]$": "bytecode",
    r"\.(?:so|pyd|dll|dylib|exe)(?:\.[0-9.]+)?$": "a binary",
    r"^[^/]+\.data/scripts/|\.(?:sh|bash|bat|cmd|ps1)$": "a script",
    r"^[^/]+\.data/": "a file that installs outside the package",
}
_LEGAL = r"(?:LICEN[CS]E|COPYING|NOTICE|AUTHORS)[\w-]*(?:\.(?:md|txt|rst))?"
_DESCRIPTIVE = (
    r"[^/]+\.dist-info/(?:METADATA|WHEEL|RECORD(?:\.jws|\.p7s)?|INSTALLER|REQUESTED|direct_url\.json"
    rf"|(?:top_level|entry_points)\.txt|(?:not-)?zip-safe|(?:licenses/)?{_LEGAL})"
    r"|[^/]+\.egg-info/(?:PKG-INFO|(?:SOURCES|dependency_links|requires|top_level|entry_points)\.txt"
    r"|(?:not-)?zip-safe)"
    rf"|{_LEGAL}|(?:README|CHANGELOG)(?:\.(?:md|txt|rst))?|PKG-INFO|MANIFEST\.in|\.gitignore|\.gitattributes"
    r"|go\.mod|Pulumi\.yaml|\.sdkgen/(?:\w+\.record|\.gitattributes)"
)
_UNHASHED = ("RECORD", "RECORD.jws", "RECORD.p7s")
_INSTALLERS_FILES = ("INSTALLER", "REQUESTED", "direct_url.json")
_WRITTEN_SETUP_CFG = rb"\[egg_info\]\s+tag_build = *\r?\ntag_date = 0\s*"


def record_paths(tree: Mapping[str, bytes]) -> list[str]:
    return dist_info_paths(tree, "RECORD")


def read_record(source: bytes) -> dict[str, set[str]]:
    """Each path's hashes, such as `sha256=...`: one in a sound RECORD, an empty one for RECORD itself."""
    hashes: dict[str, set[str]] = {}
    for line in source.decode(errors="replace").splitlines():
        if line:
            path, hash_, *_ = *line.rsplit(",", 2), ""
            if path.startswith('"'):
                path = path[1:-1].replace('""', '"')
            hashes.setdefault(path, set()).add(hash_.rstrip("="))
    return hashes


def record_mismatch(
    path: str, record: Mapping[str, set[str]], tree: Mapping[str, bytes], sha256: bytes | None = None
) -> str:
    """What is wrong between a file and RECORD, if anything. Its `sha256` spares reading it again."""
    if "/RECORD" in path and any(is_dist_info(path, name) for name in _UNHASHED):
        return ""
    if path not in record:
        return "is not listed in RECORD"
    for entry in record[path]:
        algorithm, _, expected = entry.partition("=")
        if algorithm not in ("sha256", "sha384", "sha512"):
            return "has no usable hash in RECORD"
        if algorithm == "sha256" and sha256:
            digest = sha256
        else:
            import hashlib

            digest = hashlib.new(algorithm, tree[path]).digest()
        if b2a_base64(digest).decode().rstrip("=\n").replace("+", "-").replace("/", "_") != expected:
            return "does not match its hash in RECORD"
    return ""


def is_installers_line(path: str, tree: Tree) -> bool:
    """Whether an installer put this path in RECORD, for bytecode that reading a folder skips."""
    return tree.kind != "wheel" and path.endswith(".pyc")


def absent_from(tree: Tree) -> list[str]:
    """The paths that a RECORD lists and the tree lacks. Uninstalling deletes them, even with no hash."""
    listed = (path for record in record_paths(tree) for path in read_record(tree[record]))
    return [path for path in listed if path not in tree and not is_installers_line(path, tree)]


def hazard(path: str, tree: Mapping[str, bytes]) -> str:
    """What the file is, if it can run in some other way than as a module that a program imports."""
    if path.endswith(MODULE_SUFFIXES) and ".data/" not in path and "customize" not in path:
        return ""
    for pattern, description in _HAZARDS.items():
        if re.search(pattern, path, re.IGNORECASE):
            return description
    start = tree[path][:8000]
    return "a script" if start.startswith(b"#!") else "a binary" if b"\0" in start else ""


def entry_points(tree: Mapping[str, bytes]) -> dict[str, str]:
    """Each entry point as `group: name = target`, and the file that declares it."""
    found = {}
    for path in tree:
        if path.endswith("entry_points.txt") and _ENTRY_POINTS.fullmatch(path):
            group = ""
            for line in map(str.strip, tree[path].decode(errors="replace").splitlines()):
                if line.startswith("[") and line.endswith("]"):
                    group = line[1:-1]
                elif line and not line.startswith("#"):
                    found[f"{group}: {line}"] = path
    return found


def is_legal_notice(name: str) -> bool:
    return bool(re.fullmatch(_LEGAL, name))


def is_metadata(path: str, tree: Tree, package_folder: str, project_folder: str) -> bool:
    """Whether it is a text file that describes the distribution, and that nothing runs."""
    in_package = path.startswith(package_folder) and path[len(package_folder) :] in ("py.typed", "README.md")
    in_project = path.startswith(project_folder) and re.fullmatch(_DESCRIPTIVE, path[len(project_folder) :])
    if tree.kind == "wheel" and in_project and "/" in path and not _is_the_wheels_own(path, tree):
        return False
    if path == project_folder + "setup.cfg":  # may hold options that run code, unless setuptools wrote it
        return bool(re.fullmatch(_WRITTEN_SETUP_CFG, tree[path]))
    return bool(in_package or in_project) and not path.endswith(MODULE_SUFFIXES) and not hazard(path, tree)


def _is_the_wheels_own(path: str, tree: Tree) -> bool:
    """Any other folder of metadata would tell tools of a distribution that is not there."""
    folder, _, name = path.partition("/")
    return record_paths(tree) in ([], [folder + "/RECORD"]) and name not in _INSTALLERS_FILES
