"""Tells whether a string is later read as a type, from its place and the names around it."""

from collections.abc import Iterator, Mapping
from enum import Enum, auto

import libcst as cst
from libcst import metadata
from libcst.helpers import get_full_name_for_node

_TYPING_MODULES = frozenset({"typing", "typing_extensions", "collections.abc"})
_OTHER_GENERICS = frozenset(
    [f"builtins.{name}" for name in ("dict", "frozenset", "list", "set", "tuple", "type")]
    + [f"collections.{name}" for name in ("ChainMap", "Counter", "OrderedDict", "defaultdict", "deque")]
    + [f"pulumi.{name}" for name in ("Input", "InputType", "Output")]
)
# The positions and keywords at which a function of `typing` takes a type.
_TYPE_ARGUMENTS: dict[str, tuple[slice, tuple[str, ...]]] = {
    "assert_type": (slice(1, 2), ()),
    "cast": (slice(0, 1), ("typ",)),
    "ForwardRef": (slice(0, 1), ("arg",)),
    "NamedTuple": (slice(1, 2), ()),
    "NewType": (slice(1, 2), ("tp",)),
    "ParamSpec": (slice(0, 0), ("bound", "default")),
    "TypeAliasType": (slice(1, 2), ("value",)),
    "TypedDict": (slice(1, 2), ()),
    "TypeVar": (slice(1, None), ("bound", "default")),
    "TypeVarTuple": (slice(0, 0), ("default",)),
}
_FIELDS_BY_KEYWORD = frozenset({"NamedTuple", "TypedDict"})
_FUNCTIONS_OF_TEXT = frozenset({"builtins.print", "builtins.len"})
# What holds a string and leaves its use to the node above.
_CARRIERS = (cst.Element, cst.List, cst.Tuple, cst.Set, cst.Dict, cst.Index, cst.BinaryOperation)


class Use(Enum):
    TYPE = auto()
    VALUE = auto()
    UNKNOWN = auto()


class StringUses:
    def __init__(self, wrapper: metadata.MetadataWrapper) -> None:
        self._scopes = wrapper.resolve(metadata.ScopeProvider)
        self._parents: Mapping[cst.CSTNode, cst.CSTNode] = wrapper.resolve(metadata.ParentNodeProvider)

    def use(self, node: cst.CSTNode, followed: frozenset[cst.CSTNode] = frozenset()) -> Use:
        """`followed` has the variables through which the string came to `node`."""
        parent = self._parents[node]
        match parent:
            case cst.Annotation() | cst.TypeAlias() | cst.TypeVar() | cst.TypeParam():
                return Use.TYPE
            case cst.AnnAssign(annotation=annotation) if self._is_type_alias(annotation.annotation):
                return Use.TYPE
            case cst.SubscriptElement():
                return self._as_subscript(parent, followed)
            case cst.Arg():
                return self._as_argument(parent)
            case cst.Assign(targets=[cst.AssignTarget(target=target)]) | cst.AnnAssign(target=target):
                return self._in_variable(target, followed)
            case cst.DictElement(key=key):
                return Use.VALUE if key is node else self.use(parent, followed)
            case cst.Comparison() | cst.ComparisonTarget() | cst.MatchValue() | cst.Assert() | cst.Expr():
                return Use.VALUE
            case cst.Tuple(elements=[first, _]) if first is node and self._is_field_of_named_tuple(parent):
                return Use.VALUE
        return self.use(parent, followed) if isinstance(parent, _CARRIERS) else Use.UNKNOWN

    def takes_values(self, generic: str, place: cst.CSTNode) -> bool:
        """Whether the dotted name `generic`, as seen from `place`, is `Literal` or `Annotated`."""
        return bool(_last_parts(self._meanings(generic, place)) & {"Literal", "Annotated"})

    def _as_subscript(self, element: cst.SubscriptElement, followed: frozenset[cst.CSTNode]) -> Use:
        subscript = cst.ensure_type(self._parents[element], cst.Subscript)
        meanings = self._meanings_of(subscript.value)
        names = _last_parts(meanings)
        if "Literal" in names or ("Annotated" in names and element is not subscript.slice[0]):
            return Use.VALUE
        if all(_is_from_typing(meaning) or meaning in _OTHER_GENERICS for meaning in meanings):
            return Use.TYPE
        if self._is_dict(subscript.value) or isinstance(
            self._parents[subscript], cst.FormattedStringExpression
        ):
            return Use.VALUE
        # `Box["..."]` may be a generic class or a look-up. Only a type around it tells.
        return Use.TYPE if self.use(subscript, followed) is Use.TYPE else Use.UNKNOWN

    def _as_argument(self, argument: cst.Arg) -> Use:
        call = self._parents[argument]
        if not isinstance(call, cst.Call) or any(other.star for other in call.args):
            return Use.UNKNOWN
        if self._meanings_of(call.func) <= _FUNCTIONS_OF_TEXT:
            return Use.VALUE
        function = self._name_in_typing(call.func)
        if function not in _TYPE_ARGUMENTS:
            return Use.UNKNOWN
        positions, keywords = _TYPE_ARGUMENTS[function]
        if argument.keyword:
            is_type = argument.keyword.value in keywords or function in _FIELDS_BY_KEYWORD
        else:
            is_type = argument in call.args[positions]
        return Use.TYPE if is_type else Use.UNKNOWN

    def _in_variable(self, target: cst.CSTNode, followed: frozenset[cst.CSTNode]) -> Use:
        """Never TYPE: a variable that is a type in one place may be a value in another."""
        if target in followed:
            return Use.VALUE
        scope = self._scope(target)
        # What reads a class's attribute, or `__annotations__`, does not show in the scopes.
        if not isinstance(target, cst.Name) or isinstance(scope, metadata.ClassScope) or "__" in target.value:
            return Use.UNKNOWN
        reads = [access.node for binding in scope[target.value] for access in binding.references]
        only_values = all(self.use(read, followed | {target}) is Use.VALUE for read in reads)
        return Use.VALUE if only_values else Use.UNKNOWN

    def _is_field_of_named_tuple(self, pair: cst.Tuple) -> bool:
        match list(self._ancestors(pair)):
            case [cst.Element(), cst.List() | cst.Tuple(), cst.Arg(), cst.Call(func=function), *_]:
                return self._name_in_typing(function) == "NamedTuple"
        return False

    def _is_type_alias(self, annotation: cst.BaseExpression) -> bool:
        return "TypeAlias" in _last_parts(self._meanings_of(annotation))

    def _is_dict(self, node: cst.BaseExpression) -> bool:
        values = self._assigned(node.value, node) if isinstance(node, cst.Name) else [node]
        return bool(values) and all(isinstance(value, cst.Dict | cst.DictComp) for value in values)

    def _name_in_typing(self, node: cst.BaseExpression) -> str:
        meanings = self._meanings_of(node)
        names = _last_parts(meanings)
        return names.pop() if len(names) == 1 and all(map(_is_from_typing, meanings)) else ""

    def _meanings_of(self, node: cst.BaseExpression) -> set[str]:
        is_name = isinstance(node, cst.Name | cst.Attribute)
        return self._meanings(get_full_name_for_node(node) or "", node) if is_name else {""}

    def _meanings(self, name: str, place: cst.CSTNode) -> set[str]:
        """The full names that `name` may stand for, through imports and one `Alias = name`. Never empty."""
        match self._assigned(name, place):
            case [cst.Name() | cst.Attribute() as original]:
                name, place = get_full_name_for_node(original) or "", original
        return {found.name for found in self._scope(place).get_qualified_names_for(name)} or {name}

    def _assigned(self, name: str, place: cst.CSTNode) -> list[cst.BaseExpression | None]:
        """The value of each binding of `name`, or None for one that is no plain assignment."""
        values: list[cst.BaseExpression | None] = []
        for binding in self._scope(place)[name]:
            match list(self._ancestors(binding.node)) if isinstance(binding, metadata.Assignment) else []:
                case [cst.AssignTarget(), cst.Assign(value=value), *_]:
                    values.append(value)
                case [cst.AnnAssign() as statement, *_]:
                    values.append(statement.value)
                case _:
                    values.append(None)
        return values

    def _scope(self, node: cst.CSTNode) -> metadata.Scope:
        return next(scope for outer in (node, *self._ancestors(node)) if (scope := self._scopes.get(outer)))

    def _ancestors(self, node: cst.CSTNode) -> Iterator[cst.CSTNode]:
        while node in self._parents:
            node = self._parents[node]
            yield node


def _is_from_typing(full_name: str) -> bool:
    return full_name.rpartition(".")[0] in _TYPING_MODULES


def _last_parts(full_names: set[str]) -> set[str]:
    return {name.rpartition(".")[2] for name in full_names}
