"""The values that an annotation stands for."""

import ast
import warnings

from sdkgen.program.definitions import UserClass, UserScope
from sdkgen.program.expressions import Expressions
from sdkgen.program.objects import some
from sdkgen.program.values import (
    ANYTHING,
    SCALAR,
    TEXT,
    UNKNOWN,
    Constant,
    Entry,
    ExternalName,
    Items,
    Made,
    Table,
    Value,
    Values,
    joined,
)

_PLAIN_TYPES = {
    "builtins.str": TEXT,
    "builtins.int": SCALAR,
    "builtins.float": SCALAR,
    "builtins.bool": SCALAR,
}
_LISTS = {"list", "sequence", "iterable", "iterator", "set", "frozenset", "collection", "tuple", "generator"}
_DICTS = {"dict", "mapping", "mutablemapping", "defaultdict", "ordereddict"}
_WRAPPERS = {"optional", "output", "input", "inputtype", "awaitable", "annotated", "final", "classvar"}


class TypeHints(Expressions):
    def annotated(self, annotation: ast.expr, scope: UserScope) -> Values:
        with self.having(scope=scope, runs=False):
            return self.of_type(annotation)

    def of_type(self, node: ast.expr, builds: bool = True) -> Values:
        """Without `builds`, it only notes the names in the annotation."""
        match node:
            case ast.Constant(None):
                return self.evaluate(node)
            case ast.Constant(str()) if quoted := self._unquoted(node):
                with self.having(runs=False):
                    return self.of_type(quoted, builds)
            case ast.BinOp(left, ast.BitOr(), right):
                return joined([self.of_type(left, builds), self.of_type(right, builds)])
            case ast.List(parts):
                return joined(self.of_type(part, builds) for part in parts)
            case ast.Subscript():
                return self._of_generic(node, builds)
        return joined(self._instance_of(each, node) for each in self.evaluate(node) if builds) or ANYTHING

    def _of_generic(self, node: ast.Subscript, builds: bool) -> Values:
        heads = self.evaluate(node.value)
        name = heads[0].dotted.rpartition(".")[2].lower() if isinstance(heads[0], ExternalName) else ""
        if name == "literal":
            return self.elements(self.evaluate(node.slice), self.site(node)).each
        parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
        inner = [self.of_type(part, builds) for part in parts] or [ANYTHING]
        if name == "union":
            return joined(inner)
        if name in _WRAPPERS:
            return joined([inner[0], (Constant(None, self.site(node)),) if name == "optional" else ()])
        if name == "tuple" and not isinstance(parts[-1] if parts else None, ast.Constant):
            return (Items(list(map(Entry, inner))),)
        if name in _LISTS:
            return (some(inner[0]),)
        if name in _DICTS:
            return (Table(rest=inner[-1]),)
        return joined(self._instance_of(head, node) for head in heads if builds) or ANYTHING

    def _instance_of(self, kind: Value, node: ast.expr) -> Values:
        if isinstance(kind, UserClass):
            is_dict = any(base.dotted.endswith(".TypedDict") for base in kind.outside_bases)
            return ANYTHING if is_dict else (self.example_of(kind),)
        if isinstance(kind, ExternalName):
            is_of_sdk = self.is_of_sdk(kind)
            return (Made(kind, self.site(node)) if is_of_sdk else _PLAIN_TYPES.get(kind.dotted, UNKNOWN),)
        return ANYTHING

    def _unquoted(self, node: ast.Constant) -> ast.expr | None:
        """An annotation in quotes, with the positions that its parts have in the file."""
        if node not in self.quoted:
            text = str(node.value)
            quotes = (node.end_col_offset or 0) - node.col_offset - len(text.encode())
            try:
                with warnings.catch_warnings(action="ignore"):
                    self.quoted[node] = inner = ast.parse(text, mode="eval").body
            except (SyntaxError, ValueError):
                self.quoted[node] = None
                return None
            for part in ast.walk(inner):
                if isinstance(part, ast.expr):
                    part.lineno = part.end_lineno = node.lineno
                    part.col_offset += node.col_offset + quotes // 2
                    part.end_col_offset = (part.end_col_offset or 0) + node.col_offset + quotes // 2
        return self.quoted[node]
