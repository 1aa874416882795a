"""What a module's text gives away of the Python options in its schema, and in those that it refers to."""

from typing import Literal, TypeAlias

from sdkgen.sdk.shape import INPUTS_FILE, OUTPUTS_FILE
from sdkgen.support.patterns import pattern

Sign: TypeAlias = Literal["dicts", "keywords without dicts", "outputs documented as Args"]
ForeignSign: TypeAlias = tuple[str, Literal["dicts", "compatibility"]]  # with that package's import name

_IMPORTS_END = 800  # bytes into a module, at the latest
_DOCUMENTED_ARGS = pattern(rb"'(?:_[\w.]+\.)?\w+Args'\]* \w+: ")
_OWN_INPUT_TYPE = pattern(rb"pulumi\.InputType\['(?:_[\w.]+\.)?\w+'")
_FOREIGN_DICT = pattern(rb"'([a-z]\w+)\.[\w.]+Dict'")
_FOREIGN_ARGS = pattern(rb"'([a-z]\w+)\.[\w.]+Args'")


def has_typed_dicts(source: bytes) -> bool:
    """Whether its package has them. Any resource's or function's file tells."""
    return source.find(b"import NotRequired, TypedDict", 0, _IMPORTS_END) >= 0


def signs_in(path: str, source: bytes, *, look_at_keywords: bool) -> set[Sign]:
    """`look_at_keywords` costs a search of the whole file."""
    signs: set[Sign] = {"dicts"} if has_typed_dicts(source) else set()
    if look_at_keywords and _OWN_INPUT_TYPE.search(source):
        signs.add("keywords without dicts")
    if path.endswith(OUTPUTS_FILE) and b"Args'" in source and _DOCUMENTED_ARGS.search(source):
        signs.add("outputs documented as Args")
    return signs


def foreign_signs_in(path: str, source: bytes) -> set[ForeignSign]:
    file = path.rpartition("/")[2]
    if file == INPUTS_FILE:
        return {(name.decode(), "dicts") for name in _FOREIGN_DICT.findall(source)}
    if file == OUTPUTS_FILE:
        return {(name.decode(), "compatibility") for name in _FOREIGN_ARGS.findall(source)}
    return set()
