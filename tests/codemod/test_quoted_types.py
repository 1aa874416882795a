"""Strings that are types are rewritten, values stay, and a module with a doubtful one keeps both names."""

import sys
import types
import typing

import pytest

from sdkgen.codemod import rewrite_source

PRELUDE = """\
import collections.abc, dataclasses, typing as t
from typing import Annotated, Callable, Dict, ForwardRef, Generic, List, Literal, NamedTuple, NewType
from typing import Literal as Exactly, Optional, TypeAlias, TypedDict, TypeVar, cast, cast as convert
class Box(Generic[TypeVar("T")]): ...
"""
# The rewrite adds a `_` at each `§`. Each case defines a type `Z`.
TYPES = [
    'Z = List["§builtins.str"]',
    'Z = t.Optional[Dict["§builtins.str", List["§builtins.int"]]]',
    'Z = list["§builtins.str"]',
    'Z = §builtins.dict[str, "§builtins.str"]',
    'Z = collections.abc.Mapping[str, "§builtins.str"]',
    'Z = Callable[["§builtins.str"], "§builtins.int"]',
    'Z = Optional[Box["§builtins.str"]]',
    'Z = Optional[int | List["§builtins.str"]]',
    'Many = List\nZ = Many["§builtins.str"]',
    """Z = List["List['§builtins.str']"]""",
    'Z = List["Dict[§builtins.str, " "§builtins.int]"]',
    'Z = List["""(\n  §builtins.str\n  | None)"""]',
    'Z = Annotated["§builtins.str", "builtins.str"]',
    'Z = Dict[Literal["builtins.str"], "§builtins.str"]',
    'Z = List[Exactly["builtins.str"]]',
    'Same = Literal\nZ = List[Same["builtins.str"]]',
    'Z: TypeAlias = "§builtins.str"',
    'Z: t.TypeAlias = Box["§builtins.str"]',
    'Z = ForwardRef("§builtins.str")',
    'Z = TypeVar("Z", bound="§builtins.str").__bound__',
    'Z = TypeVar("Z", "§builtins.str", "§builtins.int").__constraints__[1]',
    'Z = NewType("Z", "§builtins.str").__supertype__',
    'Z = TypedDict("Z", {"builtins.int": int, "a": "§builtins.str"}).__annotations__["a"]',
    'Z = NamedTuple("Z", [("a", "§builtins.str")]).__annotations__["a"]',
    'Z = cast("§builtins.type", int)',
    'Z = convert(typ="§builtins.type", val=int)',
    'Z = t.assert_type(int, "§builtins.type")',
    'class A(List["§builtins.str"]): ...\nZ = A.__orig_bases__[0]',
    'def f():\n    return List["§builtins.str"]\nZ = f()',
    'class A:\n    def builtins(self): ...\n    B = List["§builtins.str"]\nZ = A.B',
]
VALUES = [
    'a = "builtins.str"\nprint(a)\nassert a == "builtins.str"',
    'a = {"builtins.str": 1}\nb = a["builtins.str"]',
    'a = ["builtins.str", b"builtins.str"]',
    'a = str.upper("builtins.open"), str.upper("see builtins.str for more"), str.upper("builtins")',
    'a = List["my.builtins.str"]',
]
DOUBTFUL = [
    'Z = Box["builtins.str"]',
    'NAME = "builtins.str"\nZ = List[NAME]',
    'A = "builtins.str"\nB = A\nZ = Optional[B]',
    'FIELDS = {"a": "builtins.str"}\nZ = TypedDict("Z", FIELDS).__annotations__["a"]',
    'def many(item):\n    return List[item]\nZ = many("builtins.str")',
    'def cast(a):\n    return a\nZ = cast("builtins.str")',
    'Z = dataclasses.make_dataclass("Z", [("a", "builtins.str")]).__annotations__["a"]',
    'def f(builtins):\n    return List["builtins.str"]\nZ = f(1)',
    """Z = List["Dict[Literal['builtins.str'], builtins.int]"]""",
    'Z = List["builtins" ".str"]',
    'Z = List["builtins . str"]',
    "Z = List[f\"builtins.{'str'}\"]",
    'Z = List["builtins." + "str"]',
    'CODE = "builtins.max([int])"\nZ = eval(CODE)',
    'Z = eval("builtins.str", globals())',
]


def rewritten(source):
    result = rewrite_source(source.encode())
    assert rewrite_source(result) == result
    return result.decode()


def resolved(source, monkeypatch):
    """What `Z` is once its strings are evaluated, as text."""
    for clear in typing._cleanups:  # a cached ForwardRef remembers its value
        clear()
    module = types.ModuleType("case")
    monkeypatch.setitem(sys.modules, "case", module)
    exec(f"{source}\ndef probe(a: Z): ...", vars(module))
    return repr(typing.get_type_hints(module.probe, include_extras=True))


@pytest.mark.parametrize("case", TYPES)
def test_a_quoted_type_is_rewritten(case, monkeypatch):
    old = f"import builtins\n{PRELUDE}{case.replace('§', '')}\n"
    new = f"import builtins as _builtins\n{PRELUDE}{case.replace('§', '_')}\n"
    assert rewritten(old) == new
    assert resolved(new, monkeypatch) == resolved(old, monkeypatch)


@pytest.mark.parametrize(
    "case",
    [
        'type Z = "§builtins.str"',
        'type Z[T: "§builtins.str"] = Box["§builtins.int"]',
        'def f[T: ("§builtins.str", "§builtins.int") = "§builtins.str"](): ...',
        'import pulumi\nZ = pulumi.Input["§builtins.str"]',
        'from typing_extensions import TypeAliasType\nZ = TypeAliasType("Z", "§builtins.str")',
        'Z = NamedTuple("Z", a="§builtins.str")',
    ],
)
def test_forms_that_not_every_python_runs(case):
    old = f"import builtins\n{PRELUDE}{case.replace('§', '')}\n"
    assert rewritten(old) == f"import builtins as _builtins\n{PRELUDE}{case.replace('§', '_')}\n"


@pytest.mark.parametrize("case", VALUES)
def test_a_value_stays(case):
    assert (
        rewritten(f"import builtins\n{PRELUDE}{case}\n") == f"import builtins as _builtins\n{PRELUDE}{case}\n"
    )


@pytest.mark.parametrize("case", DOUBTFUL)
def test_a_doubtful_string_keeps_the_old_name_alive(case, monkeypatch):
    old = f"import builtins\n{PRELUDE}{case}\nsize = builtins.int\n"
    new = f"import builtins, builtins as _builtins\n{PRELUDE}{case}\nsize = _builtins.int\n"
    assert rewritten(old) == new
    assert resolved(new, monkeypatch) == resolved(old, monkeypatch)


def test_a_local_import_keeps_both_names():
    body = '\n    return load("builtins.str")\n'
    assert rewritten(f"def f():\n    import builtins{body}") == (
        f"def f():\n    import builtins, builtins as _builtins{body}"
    )


def test_copy_stays_imported_for_a_quoted_type():
    header = "# coding=utf-8\n# *** WARNING: this file was generated by test. ***\n\n"
    body = '\nimport copy\nclass A: ...\nZ = list["copy.Error"]\n'
    assert rewritten(f"{header}import builtins{body}") == f"{header}import builtins as _builtins{body}"
