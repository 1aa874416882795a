"""The project's own scopes, modules, functions, classes and objects, as values."""

import ast
from dataclasses import dataclass, field
from typing import Literal

from sdkgen.program.source import SourceFile
from sdkgen.program.values import Arguments, ExternalName, Table, Value, Values, joined

FunctionNode = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Journal = dict[str, Values]  # what variables held before a branch set them


@dataclass(eq=False, slots=True)
class UserScope:
    file: SourceFile
    parent: "UserScope | None" = None
    is_class: bool = False
    variables: dict[str, Values] = field(default_factory=dict)
    outer: dict[str, "UserScope"] = field(default_factory=dict)  # where `global` and `nonlocal` names live
    stars: list[str] = field(default_factory=list)  # the outside modules that it imports `*` from
    methods: list["UserFunction"] = field(default_factory=list)  # of a class, without their decorators
    journals: list[Journal] = field(default_factory=list)

    @property
    def module(self) -> "UserScope":
        return self.parent.module if self.parent else self

    @property
    def closure(self) -> "UserScope":
        """What a function that is defined here can see."""
        return self.parent.closure if self.is_class and self.parent else self

    def find(self, name: str) -> Values:
        scope: UserScope | None = self
        while scope:
            if values := scope.variables.get(name):
                return values
            scope = scope.parent
        return ()

    def set(self, name: str, values: Values) -> None:
        if owner := self.outer.get(name):
            owner.variables[name] = joined([owner.variables.get(name, ()), values])
            return
        if self.journals:
            self.journals[-1].setdefault(name, self.variables.get(name, ()))
        self.variables[name] = values

    def roll_back(self) -> dict[str, Values]:
        """Ends the innermost journal, and gives what was set under it."""
        journal = self.journals.pop()
        outcome = {name: self.variables[name] for name in journal}
        self.variables.update(journal)
        return outcome


@dataclass(frozen=True, slots=True)
class UserModule(Value):
    path: str  # absolute, without `.py` or `/__init__.py`


@dataclass(frozen=True, slots=True)
class Late(Value):
    """A name from a module that had not yet defined it, as happens with imports that go round."""

    module: UserModule
    name: str


@dataclass(eq=False, slots=True)
class UserFunction(Value):
    node: FunctionNode
    scope: UserScope
    defaults: dict[str, Values]
    owner: "UserClass | None" = None
    kind: Literal["function", "static", "class", "property", "context"] = "function"
    wraps: "UserFunction | None" = None  # if a decorator made it
    calls: int = 0  # so far


@dataclass(eq=False, slots=True)
class UserClass(Value):
    node: ast.ClassDef
    scope: UserScope
    bases: Values
    lineage: list["UserClass"] = field(default_factory=list)  # itself and its ancestors in the project
    fields: dict[str, ast.expr] = field(default_factory=dict)  # annotations, in its body or on `self`
    # All that any instance was given, for an instance whose own past is not known.
    stored: dict[str, Values] = field(default_factory=dict)
    example: "Instance | None" = None

    @property
    def outside_bases(self) -> list[ExternalName]:
        return [base for each in self.lineage for base in each.bases if isinstance(base, ExternalName)]


@dataclass(eq=False, slots=True)
class Instance(Value):
    of: UserClass
    attributes: Table
    is_example: bool = False  # it stands for any instance of its class


@dataclass(eq=False, slots=True)
class Super(Value):
    after: UserClass
    receiver: Value


@dataclass(eq=False, slots=True)
class Partial(Value):
    """Something to call, with its first arguments: a bound method, or a `functools.partial`."""

    callees: Values
    arguments: Arguments


@dataclass(eq=False, slots=True)
class Frame:
    """One run of a function."""

    function: UserFunction
    receiver: Values
    results: list[Values] = field(default_factory=list)
    yields: list[Values] = field(default_factory=list)
