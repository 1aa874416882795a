"""What upstream's parse-and-print does to Markdown. `test_upstream.py` checks these cases against it."""

import pytest
from support.markdown import FILTERED, NORMALISED, UPSTREAM_FAULTS

from sdkgen.codegen.markdown import Descriptions
from sdkgen.dialects import dialect_for


def descriptions(release):
    return Descriptions(dialect_for(release), bridged=False)


@pytest.mark.parametrize(("source", "printed"), NORMALISED)
def test_normalisation(source, printed):
    assert descriptions("3.259").unfiltered(source) == printed


@pytest.mark.parametrize(("source", "printed"), FILTERED)
def test_only_python_and_shell_examples_stay(source, printed):
    assert descriptions("3.200").filtered(source).rstrip("\n") == printed


@pytest.mark.parametrize(("source", "faulty", "mended"), UPSTREAM_FAULTS)
def test_faults_are_kept_only_under_a_dialect(source, faulty, mended):
    assert descriptions("3.259").unfiltered(source) == faulty
    assert descriptions(None).unfiltered(source) == mended


@pytest.mark.parametrize(
    ("release", "source", "filtered", "unfiltered"),
    [
        ("3.246", "a", "a\n", "a"),
        ("3.246", "a \n\n", "a\n", "a \n\n"),
        ("3.247", "a", "a\n", "a\n"),
        ("3.247", "a \n\n", "a\n", "a\n"),
        ("3.248", "a", "a", "a"),
        ("3.248", "a ", "a", "a"),
        ("3.248", "a \n\n", "a\n", "a\n"),
        ("3.247", "", "", ""),
        ("3.247", " \n", "", ""),
    ],
)
def test_final_newline(release, source, filtered, unfiltered):
    assert descriptions(release).filtered(source) == filtered
    assert descriptions(release).unfiltered(source) == unfiltered


def test_filtered_text_is_normalised_twice_once_all_text_is():
    source = "1. a\n\n   b\n1. c\n\n```go\nx\n```\n1. d\n"

    assert descriptions("3.246").filtered(source).endswith("2. c\n1. d\n")
    assert descriptions("3.247").filtered(source).endswith("2. c\n3. d\n")


def test_unfiltered_text_keeps_its_examples():
    source = "{{% examples %}}\n```go\nx\n```\n{{% /examples %}}\n"

    assert descriptions("3.259").unfiltered(source) == source


@pytest.mark.parametrize(
    ("source", "printed"),
    [
        ("See {{% ref #/types/a:b%2Fc:D %}}.", "See <#/types/a:b%2Fc:D>."),
        ("{{% ref #/a %}} starts, then {{%ref #/b%}}", "<#/a> starts, then <#/b>"),
        ("# {{% ref #/a %}}\n\n- [{{% ref #/b %}}](u)", "# <#/a>\n\n- [<#/b>](u)"),
        ("`{{% ref #/a %}}`", "`{{% ref #/a %}}`"),
        ("```python\n{{% ref #/a %}}\n```", "```python\n{{% ref #/a %}}\n```"),
    ],
)
def test_references_become_names_outside_code(source, printed):
    assert descriptions("3.259").filtered(source, "<{}>".format) == printed
    assert descriptions("3.259").unfiltered(source, "<{}>".format) == printed


def test_references_are_text_in_older_dialects():
    assert descriptions("3.246").filtered("See {{% ref #/a %}}\n", str.upper) == "See {{% ref #/a %}}\n"
