"""The state of a walk through a program, and what it notes on the way.

The walk is an interpreter of `values`. It takes every branch, and goes into a function at each call. Its
layers are `Machine`, `Objects`, `Calls`, `Expressions`, `TypeHints` and `Statements`, each a subclass of the
one before.
"""

import ast
from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import AbstractContextManager, nullcontext

from sdkgen.program.definitions import (
    Frame,
    FunctionNode,
    Instance,
    UserClass,
    UserFunction,
    UserModule,
    UserScope,
)
from sdkgen.program.importing import Importer
from sdkgen.program.source import SourceFile
from sdkgen.program.uses import Escape, Mention, Uses
from sdkgen.program.values import (
    Arguments,
    ExternalName,
    Made,
    Read,
    Site,
    Step,
    Table,
    Value,
    Values,
    parts_of,
)

# Work is counted in expressions. Code that is met again only runs while some is left, and each call or loop
# that is met for the first time adds to it. So the whole walk is linear in the size of the program.
_FIRST_ALLOWANCE = 30_000
_ALLOWANCE_PER_SITE = 50
_ALLOWANCE_PER_DECLARING_SITE = 2000  # a call of a function that is known to call an SDK

AS_IT_IS = nullcontext()


class _Having:
    """Written out, since `contextmanager` would cost a tenth of the walk."""

    def __init__(self, attributes: dict[str, object], state: dict[str, object]) -> None:
        self._attributes, self._before = attributes, {name: attributes[name] for name in state}
        attributes.update(state)

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._attributes.update(self._before)


class Machine(ABC):
    def __init__(self, importer: Importer, packages: Collection[str]) -> None:
        self.importer, self.packages = importer, packages
        self.uses = Uses()
        self.scope = UserScope(SourceFile("", b"", ""))  # until a file is run
        self.mentions: dict[tuple[ast.AST, ExternalName], Mention] = {}
        self.functions: dict[FunctionNode, UserFunction] = {}  # all that were defined
        self.entered: set[FunctionNode] = set()
        self.called: set[FunctionNode] = set()  # by the program, not just to look into them
        self.declaring: set[FunctionNode] = set()  # those that led to a call of an SDK
        # The results of long functions that did nothing with an SDK, and gave nothing that one could take.
        self.idle: dict[UserFunction, list[Values]] = {}
        self.work = 0
        self.frames: list[Frame] = []
        # For each loop that is running: how many journals its scope had, and what `break` left in variables.
        self.leaving: list[tuple[int, list[dict[str, Values]]]] = []
        self.branch = self.last_branch = 0
        self.allowance = _FIRST_ALLOWANCE
        self.runs = True  # False where only a type checker looks
        self.is_guarded = False
        self.probes: set[ast.AST] = set()  # calls of `hasattr` that may have asked an SDK
        self.is_dead = False  # in code that cannot be reached with the present values
        self.constants: dict[ast.Constant, Values] = {}
        self.properties: dict[tuple[UserFunction, Instance], Values] = {}  # as read since the last assignment
        self.quoted: dict[ast.Constant, ast.expr | None] = {}  # annotations in quotes, parsed
        self.modules: dict[SourceFile, UserScope] = {}
        self._met: set[ast.AST] = set()
        self._reads: dict[tuple[Value, Step, str, ast.AST], Read] = {}

    @abstractmethod
    def evaluate(self, node: ast.expr) -> Values: ...

    @abstractmethod
    def annotated(self, annotation: ast.expr, scope: UserScope) -> Values:
        """The values of a type."""

    @abstractmethod
    def call(self, callees: Values, arguments: Arguments, site: Site) -> Values: ...

    @abstractmethod
    def example_of(self, owner: UserClass) -> Instance: ...

    @abstractmethod
    def run_block(self, block: list[ast.stmt]) -> bool:
        """Whether the program can go on after it."""

    @abstractmethod
    def scope_of(self, module: UserModule) -> UserScope | None:
        """Runs the module if it has not been run."""

    def site(self, node: ast.expr | ast.stmt | ast.keyword | ast.alias) -> Site:
        return Site(self.scope.file, node)

    def may_repeat(self, node: ast.AST, is_worth_more: bool = False) -> bool:
        """Whether to follow this call, or go round this loop, once more."""
        if node not in self._met:
            self._met.add(node)
            more = _ALLOWANCE_PER_DECLARING_SITE if is_worth_more else _ALLOWANCE_PER_SITE
            self.allowance = max(self.allowance, self.work) + more
        return self.allowance > self.work

    def having(self, **state: object) -> "_Having":
        """Sets these attributes for the length of a `with` block."""
        return _Having(vars(self), state)

    def guarded_if(self, is_guarded: bool) -> AbstractContextManager[None]:
        return self.having(is_guarded=True) if is_guarded else AS_IT_IS

    def one_of(self, alternatives: Values) -> AbstractContextManager[None]:
        """What is done to one of several may not happen."""
        return self.having(branch=self.new_branch()) if len(alternatives) > 1 else AS_IT_IS

    def new_branch(self) -> int:
        self.last_branch += 1
        return self.last_branch

    def is_of_sdk(self, value: Value) -> bool:
        return isinstance(value, (Made, Read)) or (
            isinstance(value, ExternalName) and value.package in self.packages
        )

    def mention(self, reference: ExternalName, site: Site, written: int = 0) -> ExternalName:
        if reference.package in self.packages:
            mention = Mention(reference, site, written, self.runs, self.is_guarded)
            self.mentions.setdefault((site.node, reference), mention)
        return reference

    def read(self, parent: Made | Read, step: Step, name: str, site: Site) -> Read:
        key = (parent, step, name, site.node)
        if key not in self._reads:
            self._reads[key] = Read(parent, step, name, site, self.is_guarded)
            self.uses.reads.append(self._reads[key])
        return self._reads[key]

    def pin(self, table: Table, *keys: object) -> None:
        entries = (entry for key in keys for entry in table.entries.get(key, ()))
        self.uses.pinned.update(entry.key.node for entry in entries if entry.key)

    def hand_on(self, values: Values) -> None:
        """They are shown, exported or turned into text, so their shape matters."""
        for value in parts_of(values):
            if isinstance(value, Read):
                value.is_handed_on = True
            elif isinstance(value, Table):
                self.pin(value, *value.entries)

    def compute_with(self, values: Values) -> None:
        for value in values:
            if isinstance(value, Read):
                value.is_operand = value.is_handed_on = True

    def lose(self, values: Values, site: Site, how: str) -> None:
        self.hand_on(values)
        self.uses.escapes += (Escape(value, site, how) for value in parts_of(values) if self.is_of_sdk(value))
