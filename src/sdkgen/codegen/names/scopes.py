"""Gives out names, so that none collides with another or hides something that generated code needs.

A name that works upstream keeps its spelling. Where it would only hide a builtin or an import, the
generated code steps aside (`_builtins.list`); where it cannot work, it gets a trailing `_`.
"""

import builtins
import unicodedata
from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from functools import cache
from itertools import count

from sdkgen.codegen.names.upstream import KEYWORDS, enum_member_name, is_lone_symbol, snake


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Needed in every scope, or given a meaning by Python itself.
ALWAYS = KEYWORDS | _names(
    """pulumi _builtins _utilities _warnings __self__ __props__ __args__ __ret__ __result__ __response__
    __config__ __all__ __annotations__ __await__ __bool__ __class__ __class_getitem__ __classcell__
    __contains__ __copy__ __debug__ __deepcopy__ __del__ __delattr__ __dict__ __dir__ __doc__ __eq__ __file__
    __get__ __getattr__ __getattribute__ __getitem__ __getstate__ __hash__ __init__ __init_subclass__ __iter__
    __len__ __loader__ __main__ __module__ __name__ __ne__ __new__ __package__ __path__ __qualname__
    __reduce__ __reduce_ex__ __repr__ __set_name__ __setattr__ __setitem__ __setstate__ __slots__ __spec__
    __str__ __weakref__"""
)
# What the runtime reads on a class that it converts to and from the wire.
FIELD = ALWAYS | _names("_pulumi_input_type _pulumi_output_type _translate_property")
RESOURCE_ATTRIBUTES = FIELD | _names(
    """get_provider pulumi_resource_name pulumi_resource_type translate_input_property
    translate_output_property _aliases _depends_on_list _get_providers _internal_init _name
    _plugin_download_url _protect _provider _providers _remote _transformations _type _version"""
)
RESOURCE_KEYWORDS = ALWAYS | _names("resource_name opts")
FUNCTION_PARAMETERS = ALWAYS | {"opts"}
MODULE_FILES = ALWAYS | _names("_enums _inputs _root_enums _root_inputs _root_outputs")
# Classes that generated files name. A resource is the last thing in its file, so it hides fewer.
RESOURCE_CLASSES = ALWAYS | _names("DeprecationWarning TypeError ValueError")
CLASSES = RESOURCE_CLASSES | _names(
    "Any Awaitable Enum Literal Mapping NotRequired Optional Sequence TypeAlias TypedDict Union"
)
# A sibling module that is imported under its own name must not hide one of these.
FILE_GLOBALS = MODULE_FILES | _names(
    "bool dict float int isinstance list outputs overload staticmethod str super sys types warnings"
)
_TOO_MANY_UNDERSCORES = "_" * 32


def identifier(name: str) -> str:
    """`name` as Python reads it, with `_` for each character that it would refuse."""
    if name.isascii() and name.isidentifier():
        return name
    name = "".join(c if f"_{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", name))
    return name if name.isidentifier() else "_" + name


@cache
def parameter_name(wire_name: str) -> str:
    name = snake(wire_name)
    return identifier(name if name.isascii() else snake(identifier(name).lower()))


@cache
def member_name(wire_name: str) -> str:
    """A name for use inside a class, where Python would mangle two leading underscores."""
    return unmangled(parameter_name(wire_name))


def unmangled(name: str) -> str:
    return "_" + name.lstrip("_") if name.startswith("__") and not name.endswith("__") else name


def give_out(
    wanted: Sequence[str], reserved: frozenset[str], upstream: Iterable[str] = (), numbers: bool = True
) -> Sequence[str]:
    """Distinct names outside `reserved`. Those that can keep their `upstream` spelling choose first."""
    distinct = set(wanted)
    if len(distinct) == len(wanted) and reserved.isdisjoint(distinct):
        return wanted
    return Scope(reserved, numbers=numbers).take_all(wanted, list(upstream))


class Scope:
    """One namespace, filled a name at a time."""

    def __init__(
        self, reserved: Iterable[str] = (), key: Callable[[str], str] = str, numbers: bool = False
    ) -> None:
        """`numbers`: a name that too many want gets a number, and not ever more underscores.

        That is for members. Only underscores lead back from a class or file to its definition.
        """
        self._key = key
        self._taken = set(map(key, reserved))
        self._numbers = numbers
        self._last_number: dict[str, int] = {}

    def __contains__(self, name: object) -> bool:
        return self._key(str(name)) in self._taken

    def claim(self, name: str) -> bool:
        if name in self:
            return False
        self._taken.add(self._key(name))
        return True

    def take(self, name: str, avoid: Container[str] = ()) -> str:
        while name in avoid or not self.claim(name):
            name += "_"
            if self._numbers and name.endswith(_TOO_MANY_UNDERSCORES):
                return self._take_numbered(name.rstrip("_"))
        return name

    def _take_numbered(self, stem: str) -> str:
        numbers = count(self._last_number.get(self._key(stem), len(_TOO_MANY_UNDERSCORES)) + 1)
        number = self._last_number[self._key(stem)] = next(n for n in numbers if self.claim(f"{stem}_{n}"))
        return f"{stem}_{number}"

    def take_all(self, wanted: Sequence[str], upstream: Sequence[str] = ()) -> list[str]:
        """Names that are free, and spelled as `upstream` has them, are claimed before any is changed."""
        spellings = zip(wanted, upstream or wanted, strict=True)
        kept = [name == spelling and self.claim(name) for name, spelling in spellings]
        return [name if keep else self.take(name) for name, keep in zip(wanted, kept, strict=True)]


def enum_members(labels: Sequence[str], enum_name: str, numbers: bool = True) -> Sequence[str]:
    upstream = [enum_member_name(label, enum_name) for label in labels]
    repeated = {name for name, count in Counter(upstream).items() if count > 1}
    wanted = []
    for label, name in zip(labels, upstream, strict=True):
        if not label:
            name = "EMPTY"
        elif is_lone_symbol(label) or (name in repeated and not any(map(str.isalnum, label))):
            words = " ".join(unicodedata.name(character, f"U{ord(character):X}") for character in label)
            name = enum_member_name(words.lower(), enum_name)
        name = identifier(name)
        wanted.append("VALUE" + name if name.startswith("_") else name)  # `_x_` is the enum module's own
    return give_out(wanted, ALWAYS, upstream, numbers)


class Globals:
    """Spells builtins and imports for code that sees the names in `hidden` first: `py.list`."""

    def __init__(self, *hidden: Container[str]) -> None:
        self._hidden = hidden
        self._is_hidden: dict[str, bool] = {}  # `hidden` may hold long lists

    def __getattr__(self, name: str) -> str:
        return self.spell(name)

    def spell(self, name: str) -> str:
        if name not in self._is_hidden:
            self._is_hidden[name] = any(name in names for names in self._hidden)
        if not self._is_hidden[name]:
            return name
        return f"_builtins.{name}" if hasattr(builtins, name) else f"_{name}"
