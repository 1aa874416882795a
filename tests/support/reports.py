"""Results to draw reports from."""

from sdkgen.accounting.result import Audit, AuditedFile, Notice
from sdkgen.api.results import ApiReport, Finding, NotCompared, Place, Severity
from sdkgen.distribution.release import Release
from sdkgen.linediff import compare_file
from sdkgen.linediff.results import Folded
from sdkgen.support.errors import Problem
from sdkgen.workflows.diff import Diff

OLD, NEW = Release("pulumi-acme", "1.0.0", "1.0.0"), Release("pulumi-acme", "2.0.0", "2.0.0")


def changed(path, old, new):
    return compare_file(path, old and old.encode(), new and new.encode())


def finding(message, severity=Severity.BREAKING, group="pulumi_acme.Tank", **values):
    return Finding("input-removed", severity, f"{group}.size", message, group, **values)


def upgrade():
    """One file with a real change among churn, one with churn alone, and one that is new."""
    old = "size: builtins.int = 1\nkeep = True\nname: builtins.str\n"
    new = "size: _builtins.int = 2\nkeep = True\nname: _builtins.str\n"
    added = changed("acme/valve.py", None, "class Valve: ...\n")
    plain = [
        changed("acme/pipe.py", "builtins.str\n", "_builtins.str\n"),
        changed("acme/tank.py", old, new),
        added,
    ]
    left = [changed("acme/tank.py", old.replace("name: b", "name: _b"), new), added]
    findings = (
        finding("`size` has another default", old="1", new="2", also=("pulumi_acme.Drum.size",)),
        finding("new resource", Severity.INFO, "pulumi_acme.Valve"),
    )
    folded = [Folded("private-builtins", "`builtins.X` became `_builtins.X`", 4, 2)]
    return Diff(OLD, NEW, left, folded, plain, ApiReport(findings, "major"))


def diff_full_of(text):
    """A diff with `text` in every place that a package can write to."""
    release = Release(text, text, text)
    files = [changed(text, f"a {text} b\n", f"a {text} c\n"), changed(f"{text}/{text}", None, text)]
    findings = (
        finding(
            f"{text} and `{text}`",
            group=text,
            old=text,
            new=text,
            also=(text,),
            places=(Place(text, 1, "new"),),
        ),
    )
    api = ApiReport(findings, "major", (NotCompared(text, text),))
    diff = Diff(release, release, files, api=api, reasons=[text], unexplained=files[:1], left_out=[text])
    return diff._replace(include=[text], warnings=[Problem(text, text, text, warning=True)])


def audit_full_of(text):
    files = [
        AuditedFile(f"{text}.py", "generated"),
        AuditedFile(text, "handwritten", (text,), changed(text, None, text)),
        AuditedFile("blob.so", "handwritten", ("a binary",)),
    ]
    return Audit(
        text, text, "3.185", text, files, [Notice("download-url", text, text)], [Problem(text, text, text)]
    )
