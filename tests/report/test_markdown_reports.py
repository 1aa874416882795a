import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from support.reports import NEW, OLD, audit_full_of, changed, diff_full_of, finding, upgrade

from sdkgen.api.results import ApiReport, Finding, Severity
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


def losses(resources, each, severity=Severity.BREAKING, letter="x"):
    groups = [f"pulumi_acme.{letter * 8}{n}" for n in range(resources)]
    return [
        Finding("input-removed", severity, f"{group}.input_{n}", f"gone {n} {letter * 40}", group)
        for group in groups
        for n in range(each)
    ]


@pytest.mark.parametrize("letter", ["x", "語", "😀"])
@pytest.mark.parametrize(("resources", "each"), [(10, 10), (100, 10), (200, 15), (900, 10)])
def test_a_long_report_fits_a_comment_and_names_every_affected_resource(resources, each, letter):
    breaking, warnings = losses(resources, each, letter=letter), losses(50, each, Severity.WARNING, "w")
    findings = (*breaking, *warnings, *losses(99, 1, Severity.INFO))
    files = [changed(f"f{n}.py", None, letter * 50 + "\n") for n in range(500)]

    report = diff_markdown(Diff(OLD, NEW, files, api=ApiReport(findings, "major")))

    assert GITHUB_LIMIT * 0.9 < len(report.encode()) < GITHUB_LIMIT
    for name in {each.group.rpartition(".")[2] for each in (*breaking, *warnings)}:
        assert f"{name}`" in report
    is_shortened = report.count("- gone ") < len(breaking) + len(warnings)
    assert is_shortened == (f" ({each})" in report)
    assert re.search(r"Left out to fit a comment: \d+ files", report)


def test_past_the_room_for_names_each_module_has_its_count():
    report = diff_markdown(Diff(OLD, NEW, None, api=ApiReport(tuple(losses(9000, 1)), "major")))

    assert "- `pulumi_acme` (9,000)" in report


def test_a_warning_about_many_resources_names_them():
    warning = finding("deprecated", Severity.WARNING, "pulumi_acme", also=("pulumi_acme.Drum.size",))

    assert "`Drum.size`" in diff_markdown(Diff(OLD, NEW, None, api=ApiReport((warning,), "minor")))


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
