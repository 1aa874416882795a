"""Strings in a program that may name something of a provider, though no value leads to them."""

import ast
import re
from collections.abc import Iterator
from typing import NamedTuple

from sdkgen.program.definitions import FunctionNode
from sdkgen.program.project import Project
from sdkgen.program.source import SourceFile
from sdkgen.program.uses import Uses
from sdkgen.program.values import Site


class Token(NamedTuple):
    text: str
    site: Site
    is_compared: bool  # with another value, as in `args.type_ == "aws:s3/bucket:Bucket"`


def type_tokens(project: Project, provider: str) -> Iterator[Token]:
    """Those of this provider, as whole strings or in URNs. An alias means the past, so it is left out."""
    token = re.compile(rf"(?:^|(?<=::)|(?<=\$)){re.escape(provider)}:[\w./-]*:\w+(?=$|::|\$)")
    hint = re.compile(rf"""{re.escape(provider)}:(?<=["':$]{re.escape(provider)}:)[\w./-]*:\w""")
    for file in project.files.values():
        pending: list[tuple[ast.AST, bool]] = [(file.tree, False)] if hint.search(file.text) else []
        while pending:
            node, is_compared = pending.pop()
            if isinstance(node, ast.Constant) and isinstance(node.value, str):
                yield from (Token(text, Site(file, node), is_compared) for text in token.findall(node.value))
            elif not _is_about_aliases(node):
                is_passed_down = is_compared and isinstance(node, ast.List | ast.Tuple | ast.Set)
                is_compared = is_passed_down or isinstance(node, ast.Compare | ast.MatchValue)
                pending += ((child, is_compared) for child in ast.iter_child_nodes(node))


def transformed_keys(uses: Uses) -> Iterator[tuple[str, Site]]:
    """The strings and keywords in each function that reads the `props` of a transformation's argument."""
    reads: dict[SourceFile, set[ast.AST]] = {}
    for site, name in uses.blind_reads.items():
        if name == "props":
            reads.setdefault(site.file, set()).add(site.node)
    for file, nodes in reads.items():
        for function in (each for each in ast.walk(file.tree) if isinstance(each, FunctionNode)):
            parts = list(ast.walk(function))
            for part in () if nodes.isdisjoint(parts) else parts:
                match part:
                    case ast.Constant(str(key)) | ast.keyword(str(key)):
                        yield key, Site(file, part)


def _is_about_aliases(node: ast.AST) -> bool:
    match node:
        case ast.keyword(str(name)) | ast.Call(ast.Name(name) | ast.Attribute(attr=name)):
            return "alias" in name.lower()
        case ast.Assign([ast.Name(name) | ast.Attribute(attr=name)]):
            return "alias" in name.lower()
    return False
