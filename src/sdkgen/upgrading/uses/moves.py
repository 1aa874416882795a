"""The edits that point a file at a class or function which was renamed or moved, with its imports."""

import ast
import re
from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import cached_property
from typing import NamedTuple

from sdkgen.codemod.edits import AddImport, Edit, Remove, Replace, Span
from sdkgen.program.source import SourceFile
from sdkgen.program.uses import Mention
from sdkgen.program.values import Site
from sdkgen.upgrading.uses.ledger import Plan, name_span, span_of, text_at
from sdkgen.upgrading.uses.members import renaming

Statement = ast.Import | ast.ImportFrom


class Move(NamedTuple):
    length: int  # how many parts of the old name lead to what moved
    new: str  # its dotted name now
    is_certain: bool
    keeps_state: bool  # False for a resource whose URN would change
    is_ambiguous: bool  # the new name meant something else before, so the fixed code would look unfixed

    @property
    def may_be_made(self) -> bool:
        return self.keeps_state and not self.is_ambiguous


def site_of_part(mention: Mention, length: int) -> Site | None:
    """Where a mention spells out the last of its first `length` parts, if it does."""
    file, node = mention.site.file, mention.site.node
    if isinstance(node, ast.alias):
        return mention.site
    parts, chain = mention.reference.dotted.split("."), _chain(node)
    back = len(parts) - length
    if back < mention.written:
        return Site(file, chain[max(-back - 1, -len(chain))])
    is_starred = mention.reference.is_starred and back == len(chain) - 1
    return Site(file, chain[0]) if is_starred and getattr(chain[0], "id", "") == parts[length - 1] else None


class Moves:
    def __init__(
        self,
        file: SourceFile,
        mentions: list[Mention],
        shared_names: Container[tuple[str, str]],
        move_of: Callable[[str], Move | None],
    ) -> None:
        self._file, self._shared, self._move_of = file, shared_names, move_of
        self._statements = {alias: statement for statement in file.imports for alias in statement.names}
        self._by_variable: dict[str, list[Mention]] = {}
        for mention in mentions:
            if isinstance(root := _chain(mention.site.node)[0], ast.Name):
                self._by_variable.setdefault(root.id, []).append(mention)
        self._claimed: dict[str, str] = {}  # the variables that fixes add, with what each stands for

    def of_use(self, mention: Mention, move: Move) -> Plan | None:
        edits = self._respell(mention, move, keeps_root=True) if move.may_be_made else None
        return self._plan(f"change to `{move.new.partition('.')[2]}`", move.is_certain, edits)

    def of_import(self, mention: Mention) -> Plan | None:
        alias, dotted = mention.site.node, mention.reference.dotted
        if not isinstance(alias, ast.alias) or alias.name == "*":
            return None
        variable = _variable(alias)
        if move := self._move_of(dotted):
            edits = self._reimport(alias, move) if move.may_be_made else None
            return self._plan(f"import `{move.new.partition('.')[2]}`", move.is_certain, edits)
        is_plain = "." in alias.name and not alias.asname  # `import a.b`, whose uses spell out `b` themselves
        uses = [
            use
            for use in self._by_variable.get(variable, [])
            if f"{use.reference.dotted}.".startswith(f"{dotted}.")
        ]
        moves = [move for use in uses if (move := self._move_of(use.reference.dotted)) and move.may_be_made]
        if len(moves) < len(uses) or not (is_plain or self._is_private(variable)):
            return None
        is_certain = all(move.is_certain for move in moves)
        if is_plain:
            return self._plan("import the package", is_certain, [Replace(span_of(mention.site), variable)])
        found = [self._respell(use, move, keeps_root=False) for use, move in zip(uses, moves, strict=True)]
        if None in found:
            return None
        summary = "import what it is used for from its new place" if uses else "delete the unused import"
        return self._plan(
            summary, is_certain, [Remove(span_of(mention.site)), *(e for f in found for e in f or ())]
        )

    def of_package(self, old: str, new: str) -> Iterator[tuple[Site, Plan | None]]:
        """For each import of a package that has another name."""
        for statement in self._file.imports:
            site = Site(self._file, statement)
            if isinstance(statement, ast.ImportFrom):
                start = span_of(site)
                written = re.match(rf"from\s+{old}\b", self._file.lines[start.line - 1][start.column :])
                if written:
                    span = Span(start.line, start.column, start.line, start.column + written.end())
                    yield site, self._plan(f"import from `{new}`", True, [Replace(span, f"from {new}")])
                continue
            for alias in (alias for alias in statement.names if alias.name.partition(".")[0] == old):
                site, name = Site(self._file, alias), new + alias.name.removeprefix(old)
                if not alias.asname:
                    name += f" as {old}" if name == new else f", {new} as {old}"
                yield site, self._plan(f"import `{new}`", True, [Replace(name_span(site), name)])

    def _plan(self, summary: str, is_safe: bool, edits: list[Edit] | None) -> Plan | None:
        return Plan(summary, is_safe, tuple((self._file, edit) for edit in edits)) if edits else None

    def _respell(self, mention: Mention, move: Move, keeps_root: bool) -> list[Edit] | None:
        old, new = mention.reference.dotted.split(".")[: move.length], move.new.split(".")
        chain = _chain(mention.site.node)
        unmoved = mention.reference.dotted.count(".") + 1 - move.length  # such as `get`
        chain = chain[: max(len(chain) - unmoved, 0)]
        if not chain:
            return None
        last = Site(self._file, chain[-1])
        if old[1:-1] == new[1:-1] and keeps_root:
            is_free = not isinstance(last.node, ast.Name) or not self._bindings[new[-1]]
            return [edit for _, edit in renaming(last, old[-1], new[-1])] if is_free else None
        whole = span_of(last)
        if "#" in text_at(self._file, whole) or not isinstance(root := chain[0], ast.Name):
            return None
        for back in range(1, mention.written - unmoved + 1 if keeps_root else 0):
            shared = len(old) - back
            if old[1:shared] == new[1:shared] and shared < len(new):
                start = name_span(Site(self._file, chain[-back]))
                return [Replace(whole._replace(line=start.line, column=start.column), ".".join(new[shared:]))]
        if not (beside := self._import_of(root.id)):
            return None
        variable, imports = self._bring_in(".".join(new[:2]), beside)
        return [*imports, Replace(whole, ".".join([variable, *new[2:]]))]

    def _reimport(self, alias: ast.alias, move: Move) -> list[Edit]:
        """Of a class or function. Its variable gets the new name too, where nothing stands in the way."""
        statement, variable, site = self._statements[alias], _variable(alias), Site(self._file, alias)
        module, _, name = move.new.rpartition(".")
        is_there = self._variable_for(move.new, statement) == name
        is_free = not self._identifiers[name] and self._claimed.setdefault(name, move.new) == move.new
        edits: list[Edit] = []
        if not alias.asname and (is_there or is_free) and self._is_private(variable):
            roots = dict.fromkeys(_chain(use.site.node)[0] for use in self._by_variable.get(variable, []))
            edits += (Replace(span_of(Site(self._file, root)), name) for root in roots)
            variable = name
            if is_there:
                return [*edits, Remove(span_of(site))]
        written = name if variable == name else f"{name} as {variable}"
        if isinstance(statement, ast.ImportFrom) and statement.module == module:
            return [*edits, Replace(span_of(site), written)]
        added = AddImport(span_of(Site(self._file, statement)), f"from {module} import {written}")
        return [*edits, Remove(span_of(site)), added]

    def _bring_in(self, dotted: str, beside: Statement) -> tuple[str, list[Edit]]:
        if variable := self._variable_for(dotted, beside):
            return variable, []
        module, _, name = dotted.rpartition(".")
        variable = name
        while self._identifiers[variable] or self._claimed.setdefault(variable, dotted) != dotted:
            variable = f"{module.removeprefix('pulumi_')}_{name}" if variable == name else f"{variable}_"
        written = name if variable == name else f"{name} as {variable}"
        return variable, [AddImport(span_of(Site(self._file, beside)), f"from {module} import {written}")]

    def _variable_for(self, dotted: str, beside: Statement) -> str | None:
        """One that already means this wherever the names of `beside` are used."""
        for alias, statement in self._statements.items():
            prefix = f"{statement.module}." if isinstance(statement, ast.ImportFrom) else ""
            is_it = prefix + alias.name == dotted and (prefix or alias.asname)
            is_seen = statement is beside or statement in self._leading_imports
            if is_it and is_seen and self._bindings[_variable(alias)] == 1:
                return _variable(alias)
        return None

    def _import_of(self, variable: str) -> Statement | None:
        """The one import that gives it, or else the last that the whole file sees."""
        own = {each for alias, each in self._statements.items() if _variable(alias) == variable}
        return own.pop() if len(own) == 1 else next(reversed(self._leading_imports), None)

    def _is_private(self, variable: str) -> bool:
        """Whether one import binds it, and each use of it is known."""
        known = {_chain(use.site.node)[0] for use in self._by_variable.get(variable, [])}
        written, is_quoted = self._names.get(variable, []), variable in self._listed
        is_offered = (self._file.file, variable) in self._shared or self._file.file.endswith("__init__.py")
        return self._bindings[variable] == 1 and known.issuperset(written) and not (is_quoted or is_offered)

    @cached_property
    def _leading_imports(self) -> list[Statement]:
        """Those before the first statement that could use one."""
        found = []
        for statement in self._file.tree.body:
            if isinstance(statement, Statement):
                found.append(statement)
            elif not isinstance(getattr(statement, "value", None), ast.Constant):
                break
        return found

    @cached_property
    def _nodes(self) -> list[ast.AST]:
        return list(ast.walk(self._file.tree))

    @cached_property
    def _names(self) -> dict[str, list[ast.Name]]:
        names: dict[str, list[ast.Name]] = {}
        for node in self._nodes:
            if isinstance(node, ast.Name):
                names.setdefault(node.id, []).append(node)
        return names

    @cached_property
    def _listed(self) -> set[object]:
        """The constants in its lists, among which are those of `__all__`."""
        lists = (node.elts for node in self._nodes if isinstance(node, ast.List | ast.Tuple))
        return {each.value for elements in lists for each in elements if isinstance(each, ast.Constant)}

    @cached_property
    def _bindings(self) -> Counter[str]:
        """How often each name is given a value, in any scope."""
        names: Counter[str] = Counter()
        for node in self._nodes:
            match node:
                case ast.alias():
                    names[_variable(node)] += 1
                case ast.Name(name, ast.Store() | ast.Del()) | ast.arg(name):
                    names[name] += 1
                case _ if isinstance(defined := getattr(node, "name", None), str):
                    names[defined] += 1
        return names

    @cached_property
    def _identifiers(self) -> Counter[str]:
        return self._bindings + Counter(node.id for node in self._nodes if isinstance(node, ast.Name))


def _variable(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def _chain(node: ast.AST) -> list[ast.expr]:
    """`a`, `a.b` and `a.b.c` for the last. A node that is no expression stands for itself."""
    chain = [node if isinstance(node, ast.expr) else ast.Constant(None)]
    while isinstance(chain[0], ast.Attribute):
        chain.insert(0, chain[0].value)
    return chain
