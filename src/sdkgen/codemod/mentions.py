"""Finds where a module mentions the names that the rewrite cares about, and in what role."""

import re
from enum import Enum, auto
from typing import NamedTuple

import libcst as cst

# Counting these words in the tree and in the text ties a node to its place in the text.
WORD = re.compile("_?builtins|property|copy")
_NAMES = frozenset({"builtins", "_builtins", "property", "copy"})
_WITH_TEXT = (cst.Name, cst.SimpleString, cst.Comment, cst.FormattedStringText, cst.TemplatedStringText)


class MentionRole(Enum):
    NAME = auto()  # a variable, or just a label such as an attribute: the scope analysis knows which
    IMPORT = auto()  # `import name`
    DECORATOR = auto()
    DECLARATION = auto()  # `name: type`, with no value
    CAPTURE = auto()  # bound by a pattern or by `:=`
    REDIRECT = auto()  # `del`, `global` or `nonlocal`
    ECHO = auto()  # in `f"{name=}"`, which prints the name
    DOCSTRING = auto()
    STRING = auto()  # a quoted type or a value: `string_uses` knows which
    LOOKED_UP = auto()  # a string in `__all__`, or one given to `eval` or `exec`


class BuiltinMention(NamedTuple):
    node: cst.CSTNode
    text: str
    role: MentionRole
    place: int  # how many matches of WORD come before the node
    parents: tuple[cst.CSTNode, ...]  # innermost first


def find_mentions(module: cst.Module) -> list[BuiltinMention]:
    finder = _Finder()
    module.visit(finder)
    return finder.mentions


class _Finder(cst.CSTVisitor):
    def __init__(self) -> None:
        self.mentions: list[BuiltinMention] = []
        self._open: list[cst.CSTNode] = []
        self._words_seen = 0

    def on_visit(self, node: cst.CSTNode) -> bool:
        if isinstance(node, _WITH_TEXT):
            self._note(node, node.value)
        self._open.append(node)
        return True

    def on_leave(self, original_node: cst.CSTNode) -> None:
        self._open.pop()

    def _note(self, node: cst.CSTNode, text: str) -> None:
        if not (words := len(WORD.findall(text))):
            return
        parents = tuple(reversed(self._open))
        role = None
        if isinstance(node, cst.Name) and text in _NAMES:
            role = _role_of_name(node, parents)
        elif isinstance(node, cst.SimpleString):
            role = _role_of_string(parents)
        elif isinstance(node, cst.FormattedStringText):
            role = MentionRole.STRING
        if role:
            self.mentions.append(BuiltinMention(node, text, role, self._words_seen, parents))
        self._words_seen += words


def _role_of_name(name: cst.Name, parents: tuple[cst.CSTNode, ...]) -> MentionRole | None:
    match parents:
        case [cst.ImportAlias(asname=None), cst.Import(), *_]:
            return MentionRole.IMPORT
        case [cst.Decorator(), *_]:
            return MentionRole.DECORATOR
        case [cst.AnnAssign(value=None), *_]:
            return MentionRole.DECLARATION
        case [cst.MatchAs() | cst.MatchStar() | cst.MatchMapping(), *_]:
            return MentionRole.CAPTURE
        case [cst.NamedExpr(target=target), *_] if target is name:
            return MentionRole.CAPTURE
        case [cst.MatchKeywordElement(), *_]:
            return None
        case [cst.NameItem() | cst.Del(), *_] | [cst.Element(), _, cst.Del(), *_]:
            return MentionRole.REDIRECT
    echoed = any(isinstance(parent, cst.FormattedStringExpression) and parent.equal for parent in parents)
    return MentionRole.ECHO if echoed else MentionRole.NAME


def _role_of_string(parents: tuple[cst.CSTNode, ...]) -> MentionRole:
    match parents:
        case [cst.Expr(), *_]:
            return MentionRole.DOCSTRING
        case [cst.Arg(), cst.Call(func=cst.Name("eval" | "exec"), args=[_]), *_]:
            return MentionRole.LOOKED_UP
    for parent in parents:
        match parent:
            case (
                cst.Assign(targets=[cst.AssignTarget(target=cst.Name("__all__"))])
                | cst.AugAssign(target=cst.Name("__all__"))
                | cst.AnnAssign(target=cst.Name("__all__"))
            ):
                return MentionRole.LOOKED_UP
    return MentionRole.STRING
