"""The rules of folding. Their ids are public."""

from typing import NamedTuple

from sdkgen.dialects import TRAITS

# Marks are made of control bytes that source code has no use for. One byte is much the quickest to take out,
# and a rule for which none is left has its number between two.
SHORT_MARKS = bytes([*range(0x03, 0x09), *range(0x0E, 0x1B)])
LONG_MARK_START, LONG_MARK_END = b"\x01", b"\x02"


class FoldRule(NamedTuple):
    id: str
    summary: str
    traits: tuple[str, ...]  # the cosmetic traits whose work it hides
    mark: bytes  # put on each line that it rewrites, so that those lines can be counted afterwards


RULES: list[FoldRule] = []


def _rule(id: str, *traits: str, summary: str = "") -> FoldRule:
    number = len(RULES)
    mark = SHORT_MARKS[number : number + 1] or b"%b%d%b" % (LONG_MARK_START, number, LONG_MARK_END)
    RULES.append(FoldRule(id, summary or TRAITS[traits[0]].summary, traits, mark))
    return RULES[-1]


QUALIFIED_BUILTINS = _rule("qualified-builtins", "qualified_builtins", "doubled_enum_import")
PRIVATE_BUILTINS = _rule("private-builtins", "private_builtins")
BARE_TO_PRIVATE = _rule("bare-to-private-builtins", summary="`X` became `_builtins.X`")
OPTIONAL_INSIDE_INPUT = _rule("optional-inside-input", "optional_inside_input")
OUTPUTS_AS_INPUTS = _rule("outputs-as-inputs", "outputs_as_inputs")
RELATIVE_PROVIDER = _rule("relative-provider", "relative_provider")
UNGUARDED_DICTS = _rule("unguarded-dicts", "unguarded_dicts")
TYPE_TOKENS = _rule("type-tokens", "type_tokens")
PULUMI_TYPE_ATTRIBUTE = _rule("pulumi-type-attribute", "pulumi_type_attribute")
TOKEN_ORDER = _rule("token-order", "token_order")
LEAD_TEXT_SPACING = _rule(
    "lead-text-spacing",
    "spaced_lead_text",
    "source_final_newline",
    summary="the blank lines before a docstring's `:param` entries changed",
)
NORMALISED_TEXT = _rule("normalised-text", "normalised_text")
GIT_FILES = _rule("git-files", "git_files")
UTILITIES = _rule("utilities", summary="`_utilities.py` went from one known upstream revision to another")
TOOL_NAME = _rule("tool-name", summary="the header names another tool")
VERSION = _rule("version", summary="the version stamp changed")
RECORD = _rule("record", summary="RECORD lists other hashes")
LINE_ENDS = _rule("line-ends", summary="line ends changed between LF and CRLF")
