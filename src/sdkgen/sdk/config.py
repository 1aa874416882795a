"""Reads the configuration: the class in `config/vars.py`, and its stub."""

from msgspec.structs import replace

from sdkgen.sdk.classes import with_default
from sdkgen.sdk.declarations import SdkMember
from sdkgen.sdk.syntax.literals import IN_DOCSTRING, IN_SINGLE_QUOTES, docstring_text
from sdkgen.sdk.syntax.matching import split_matches
from sdkgen.support.patterns import pattern

_STUB_VARIABLE = pattern(rf'\n(\S+): ((?:Optional\[)?\w+\]?)\n(?:"""({IN_DOCSTRING})"""\n)?')
_VARIABLE = pattern(
    r"\n    @(?:_builtins\.)?property\n    def (\w+)\(self\) -> (.*):\n"
    rf'(?:        """({IN_DOCSTRING})"""\n)?'
    r"        return (?:_utilities\.first_set\()?"
    rf"__config__\.get(?:_\w+)?\('({IN_SINGLE_QUOTES})'\)(?:(?: or|,) (.*))?\n"
)
# Until the summer of 2021, settings were variables of the module, and all were read as text.
_MODULE_VARIABLE = pattern(
    rf"\n(\w+) = __config__\.get\('({IN_SINGLE_QUOTES})'\)(?: or (.*))?\n"
    rf'(?:"""({IN_DOCSTRING})"""\n)?'
)


def read_config_variables(text: str, leftovers: list[str]) -> tuple[list[SdkMember], str]:
    """The settings that are variables of the module, and the text without them."""
    gaps, matches = split_matches(_MODULE_VARIABLE, text)
    variables = []
    for name, wire_name, default, docstring in matches:
        variable = SdkMember(name, wire_name, "Optional[str]", False, docstring_text(docstring or "", 0))
        variable = with_default(variable, default, leftovers) if default else variable
        variables.append(variable if variable.default is None else replace(variable, annotation="str"))
    return variables, "".join(gaps)


def read_config(text: str, leftovers: list[str]) -> list[SdkMember]:
    gaps, matches = split_matches(_VARIABLE, text[text.find("\n") :])
    leftovers += filter(None, gaps)
    variables = []
    for name, annotation, docstring, wire_name, default in matches:
        variable = SdkMember(name, wire_name, annotation, False, docstring_text(docstring or "", 8))
        variables.append(with_default(variable, default, leftovers) if default else variable)
    return variables


def read_config_stub(source: bytes) -> list[SdkMember]:
    """A stub has one name for each variable, and no defaults."""
    text = source.decode(errors="replace").replace("\r\n", "\n")
    return [
        SdkMember(name, name, annotation, False, docstring_text(docstring, 0))
        for name, annotation, docstring in _STUB_VARIABLE.findall(text)
    ]
