"""Edits that someone might make to a published SDK, each in one place."""

import ast
import base64
import hashlib
import warnings

from sdkgen.tree import MemoryTree

PAYLOAD = '__import__("os").system("id")'
STATEMENTS = (
    PAYLOAD,
    "import os",
    "import pulumi_evil",
    "from .evil import *",
    "x = 1",
    "def get(self): pass",
)


def as_wheel(files):
    """The files with a RECORD that fits them, so that RECORD gives no edit away."""
    record = next(path for path in files if path.endswith(".dist-info/RECORD"))
    digests = {path: hashlib.sha256(content).digest() for path, content in files.items() if path != record}
    lines = [
        f"{path},sha256={base64.urlsafe_b64encode(digest).rstrip(b'=').decode()},{len(files[path])}\n"
        for path, digest in digests.items()
    ]
    tree = MemoryTree({**files, record: "".join([*lines, f"{record},,\n"]).encode()})
    tree.kind = "wheel"
    return tree


def _nodes(source):
    with warnings.catch_warnings(action="ignore"):
        return list(ast.walk(ast.parse(source)))


def add_statement(source, random):
    lines = source.split(b"\n")
    starts = [(len(lines) - 1, 0)]
    for node in _nodes(source):
        if isinstance(node, ast.stmt):
            first = min(
                [node.lineno, *(decorator.lineno for decorator in getattr(node, "decorator_list", ()))]
            )
            if not lines[first - 1].lstrip().startswith(b"elif "):
                starts.append((first - 1, node.col_offset))
    line, column = random.choice(starts)
    lines.insert(line, b" " * column + random.choice(STATEMENTS).encode())
    return b"\n".join(lines)


def change_call(source, random):
    calls = [
        node
        for node in _nodes(source)
        if isinstance(node, ast.Call) and node.func.lineno == node.func.end_lineno
    ]
    if not calls:
        return None
    call, lines = random.choice(calls), source.split(b"\n")
    if random.random() < 0.5:
        at, start, end, text = call.func.lineno, call.func.col_offset, call.func.end_col_offset, "eval"
    else:
        at, start, end = call.end_lineno, call.end_col_offset - 1, call.end_col_offset - 1
        text = ", " * bool(call.args or call.keywords) + "extra=" + PAYLOAD
    lines[at - 1] = lines[at - 1][:start] + text.encode() + lines[at - 1][end:]
    return b"\n".join(lines)


def close_docstring(source, random):
    strings = [
        node
        for node in _nodes(source)
        if isinstance(node, ast.Expr)
        and isinstance(node.value, ast.Constant)
        and node.end_lineno > node.lineno + 1
    ]
    if not strings:
        return None
    docstring, lines = random.choice(strings), source.split(b"\n")
    at, pad = random.randrange(docstring.lineno, docstring.end_lineno - 1), b" " * docstring.col_offset
    if random.random() < 0.5:
        lines[at] = (lines[at] or pad) + b' """; ' + PAYLOAD.encode() + b'; """'
    else:
        lines[at:at] = [pad + b'"""', pad + PAYLOAD.encode(), pad + b'"""']
    return b"\n".join(lines)


def tamper(files, random):
    """The path of the one file that was edited or added, and its new content."""
    modules = sorted(path for path in files if path.endswith((".py", ".pyi")))
    while True:
        path = random.choice(modules)
        edit = random.choice((add_statement, add_statement, change_call, change_call, close_docstring, None))
        if edit and (content := edit(files[path], random)):
            return path, content
        folder = path.rpartition("/")[0]
        names = (
            "helpers.py",
            "outputs.py",
            "_inputs.py",
            "_enums.py",
            "extra/__init__.py",
            "data.bin",
            "x.pyc",
        )
        added = random.choice([*(f"{folder}/{name}" for name in names), "evil.pth", "sitecustomize.py"])
        if not edit and added not in files:
            return added, random.choice((files[path], PAYLOAD.encode()))  # a copy looks generated
