import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.reports import NEW, OLD, audit_full_of, changed, diff_full_of, finding, upgrade

from sdkgen.api.results import ApiReport, Severity
from sdkgen.report.audit_markdown import audit_markdown
from sdkgen.report.diff_markdown import diff_markdown
from sdkgen.report.markdown import code
from sdkgen.report.wording import counted
from sdkgen.workflows.diff import Diff

GITHUB_LIMIT = 65_536
PARSER = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = st.lists(
    st.sampled_from(
        [
            *"`*_[]()<>|\\#~&$ \n\r-=x",
            "```",
            "<b>",
            "</details>",
            "@octocat",
            "#12",
            "https://example.com",
            ":tada:",
            "\x1b[2J",
        ]
    ),
    max_size=8,
).map("".join)


def shape(markdown):
    """The elements that a reader gets, but for text and code."""
    return [tag for tag in re.findall(r"<(/?\w+)", PARSER.render(markdown)) if "code" not in tag]


def test_an_upgrade_reads_from_the_verdict_down_to_the_lines():
    report = diff_markdown(upgrade())

    parts = [
        "Version bump: major.",
        "### Breaking (1)\n\n- **`pulumi_acme.Tank`**\n  - `size` has another default",
        "    - before: `1`\n    - after: `2`",
        "### Other changes (1)",
        "- `builtins.X` became `_builtins.X`: 4 lines in 2 files",
        "- `acme/valve.py` +1 −0 (added)",
        "+size: _builtins.int = 2\n",
    ]
    places = [report.index(part) for part in parts]
    assert places == sorted(places)
    assert "pipe.py" not in report
    assert "Left out" not in report


def test_counts_alone_have_no_section_of_changes():
    files = [file._replace(unified=b"") for file in upgrade().files]

    assert diff_markdown(Diff(OLD, NEW, files)).endswith("- `acme/valve.py` +1 −0 (added)\n")


def test_no_change_is_said():
    assert diff_markdown(Diff(OLD, NEW, [])).endswith("No file changed.\n")


@pytest.mark.parametrize("letter", ["x", "語", "😀"])
def test_a_long_report_fits_a_comment_and_counts_what_it_left_out(letter):
    findings = [finding(f"gone {n} {letter * 40}") for n in range(3000)] + [
        finding("new", Severity.INFO)
    ] * 99
    files = [changed(f"f{n}.py", None, letter * 50 + "\n") for n in range(500)]

    report = diff_markdown(Diff(OLD, NEW, files, api=ApiReport(tuple(findings), "major")))

    assert GITHUB_LIMIT * 0.9 < len(report.encode()) < GITHUB_LIMIT
    assert f"Left out to fit a comment: {counted(3000 - report.count('- gone '), 'finding')}" in report
    assert "Left out to fit a comment: 500 files" in report


def test_details_give_way_before_a_breaking_change_does():
    findings = tuple(finding(f"gone {n}", old="x" * 100) for n in range(1000))

    report = diff_markdown(Diff(OLD, NEW, None, api=ApiReport(findings, "major")))

    assert report.count("- gone ") == 1000
    assert "Left out to fit a comment: each finding's rule" in report


def test_one_huge_file_leaves_room_for_the_next():
    files = [
        changed("a.py", None, "x = 1\n" * 50_000),
        changed("b.py", None, "y" * 100_000),
        changed("c.py", None, "last\n"),
    ]

    report = diff_markdown(Diff(OLD, NEW, files))

    assert counted(50_000 - report.count("+x = 1"), "more line") in report
    assert "+last\n" in report


def test_huge_names_and_fences_do_not_pass_the_limit():
    assert len(diff_markdown(diff_full_of("`" * 70_000))) < GITHUB_LIMIT


@given(MARKUP)
@pytest.mark.parametrize(
    "report",
    [lambda text: diff_markdown(diff_full_of(text)), lambda text: audit_markdown(audit_full_of(text))],
)
def test_package_text_stays_text(report, text):
    for hostile in (text + "x", "x" + text):
        markdown = report(hostile)

        assert shape(markdown) == shape(report("x"))
        outside_code = re.sub(r"(?s)<code.*?</code>", "", PARSER.render(markdown))
        assert not re.search("@octocat|#12|://|:tada:", outside_code)
        assert "\x1b" not in markdown


@given(st.text("` x\\*", min_size=1).filter(str.strip))
def test_a_code_span_holds_its_text(text):
    assert [(token.type, token.content) for token in PARSER.parseInline(code(text))[0].children] == [
        ("code_inline", text)
    ]


def test_an_audit_gives_its_verdict_files_notices_and_limit():
    report = audit_markdown(audit_full_of("hook"))

    assert "**2 of 3 files are not accounted for.** Not covered: the provider's binary" in report
    assert "| 1 | 0 | 0 | 0 | 2 |" in report
    assert "- `blob.so`: **handwritten**; a binary" in report
    assert "### Plugin download URL\n\n- `hook`" in report
    assert "+hook\n" in report
