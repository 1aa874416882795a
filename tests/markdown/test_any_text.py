"""Properties that hold for any description."""

import re
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.markdown import LINE_STARTS, LINES, random_markdown

from sdkgen.codegen.markdown import Descriptions, blocks, descriptions, inlines
from sdkgen.codegen.markdown.descriptions import VERBATIM
from sdkgen.dialects import dialect_for

PIECES = [*LINE_STARTS, *LINES, *'\n\n\n\t\r\0`[]()<>\\"é\u2028\ud800', "\r\n", "{{% ref #/a %}}", VERBATIM]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=30).map("".join)
DESCRIPTIONS = st.builds(
    Descriptions, st.sampled_from(["3.200", "3.247", "3.259", None]).map(dialect_for), st.booleans()
)


@given(DESCRIPTIONS, TEXTS)
def test_any_text_has_a_source(processor, text):
    text += "\n"

    assert processor.filtered(processor.source(text, filtered=True), str.upper) == text
    assert processor.unfiltered(processor.source(text, filtered=False), str.upper) == text


def test_a_source_is_marked_only_if_it_has_to_be():
    processor = Descriptions(dialect_for("3.259"), bridged=True)

    assert processor.source("- a\n  b", filtered=True) == "- a\n  b"
    assert processor.source("```go\nx\n```", filtered=False) == "```go\nx\n```"
    assert processor.source("```go\nx\n```", filtered=True) == VERBATIM + "```go\nx\n```"


def test_the_shortcuts_change_no_result(monkeypatch):
    random = Random(1)
    texts = [random_markdown(random) for _ in range(3000)]
    usual = [
        "a",
        "",
        "",
        "# h",
        "> q",
        "- i",
        "* i",
        "```sh",
        "```python",
        "```",
        "`a`",
        "**b**",
        "x]",
        "[l](u)",
        "\\",
    ]
    texts += ["\n".join(random.choices(usual, k=random.randint(2, 7))) for _ in range(6000)]
    processor = Descriptions(dialect_for("3.259"), bridged=False)
    quick = [processor.filtered(text) for text in texts]

    never = re.compile("(?!)")
    monkeypatch.setattr(descriptions, "_STABLE_TEXT", never)
    monkeypatch.setattr(inlines, "_STABLE", never)
    monkeypatch.setattr(blocks, "_PLAIN_LINES", never)
    monkeypatch.setattr(blocks._Parser, "_take_code_lines", lambda *_: None)

    for text, printed in zip(texts, quick, strict=True):
        assert processor.filtered(text) == printed, text


@pytest.mark.parametrize(
    "opener", ["> ", "- ", "1. > ", "{{% a %}}", "{{% examples %}}\n", "[", "[a](", "<a b='"]
)
def test_deep_nesting_loses_no_text(opener):
    assert "needle" in Descriptions(dialect_for(None), bridged=True).filtered(opener * 3000 + "needle")
