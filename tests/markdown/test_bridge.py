import pytest
from support.markdown import chooser, span

from sdkgen.codegen.markdown import Descriptions, bridge_text
from sdkgen.dialects import dialect_for


@pytest.mark.parametrize("spelling", ["a_b", "`a_b`", " a_b ", '"a_b"', "a_b\n", ""])
def test_a_span_becomes_its_python_spelling(spelling):
    assert bridge_text(f"({span(spelling)}, {span('c')})") == f"({spelling}, c)"


def test_a_chooser_becomes_its_first_python_fence():
    text = f"a\n{chooser('go', 'python', 'python')}\nb\n{chooser('go')}\nc"

    assert bridge_text(text) == "a\n```python\nin python\n```\nb\n\nc"


@pytest.mark.parametrize(
    "text", [span("a")[:-3], '<span pulumi-lang-nodejs="a">a</span>', chooser("go")[:-4]]
)
def test_what_is_incomplete_stays(text):
    assert bridge_text(text) == text


def test_a_package_that_is_not_bridged_keeps_its_choosers_but_not_in_copied_text():
    descriptions = Descriptions(dialect_for("3.220"), bridged=False)

    assert descriptions.unfiltered(chooser("go")) == chooser("go")
    assert descriptions.unfiltered(span("a_b") + chooser("go")) == "a_b"
