"""How findings are paired, merged, ignored and shown."""

import json

import pytest
from support import examples
from support.providers import run
from support.running import write_tree
from support.sdks import STRING, edited, from_file, from_parts, in_and_out, object_of, ref

from sdkgen import SdkgenError
from sdkgen.api.compare import compare
from sdkgen.dialects import EARLIER_OWN_RELEASES, distinct_releases
from sdkgen.report.findings import findings_text
from sdkgen.tree import MemoryTree

TANK, VENT = "acme:index:Tank", "acme:index:Vent"
BRIDGED = {"language": {"python": {"compatibility": "tfbridge20"}}}


def summary(old, new, **options):
    return [(found.rule, found.path.partition(".")[2]) for found in compare(old, new, **options).findings]


def tank_with(**properties):
    return from_parts(resources={TANK: in_and_out(**properties)})


def modules(**sources):
    return MemoryTree({f"pkg/{name}.py": source.encode() for name, source in sources.items()})


@pytest.mark.parametrize("name", examples.SCHEMAS)
def test_no_dialect_breaks_a_program_that_moves_to_the_default(name):
    def sdk(release):
        return from_file(examples.SCHEMAS[name], release, examples.refs(name))

    newest = sdk(None)
    # The other examples use what older releases reject.
    for release in [
        *EARLIER_OWN_RELEASES,
        *(distinct_releases() if name.startswith("orchard") else ["latest"]),
    ]:
        report = compare(sdk(release), newest)
        rules = {
            found.rule for found in report.findings if not found.rule.startswith(("requirement-", "python-"))
        }
        assert rules <= {"dict-conversion-changed", "secret-added"}, release
        assert report.not_compared == ()


def test_every_dialect_is_read():
    parts = {"resources": {TANK: in_and_out(vent=ref(VENT))}}
    old = from_parts("3.148", types={VENT: object_of(a=STRING, b=STRING)}, **parts)
    for release in distinct_releases():
        new = from_parts(release, types={VENT: object_of(a=STRING)}, **parts)
        assert summary(
            old, new, ignore=["requirement-narrowed", "requirement-added", "requirement-removed"]
        ) == [("input-removed", "VentArgs.b")]


def test_a_change_is_listed_once_under_its_resource():
    def sdk(**fields):
        resource = in_and_out(vent=ref(VENT)) | {"stateInputs": {"properties": {"vent": ref(VENT)}}}
        return from_parts(resources={TANK: resource}, types={VENT: object_of(a=STRING, **fields)}, **BRIDGED)

    (finding,) = compare(sdk(b=STRING), sdk()).findings
    assert (finding.group, finding.message) == (
        "pulumi_acme.Tank",
        "`VentArgs` loses the input and output `b`",
    )


def test_a_type_that_only_get_takes_is_judged_as_an_output():
    def sdk(required):
        resource = {"properties": {"vent": ref(VENT)}, "stateInputs": {"properties": {"vent": ref(VENT)}}}
        return from_parts(
            resources={TANK: resource}, types={VENT: object_of(a=STRING) | {"required": required}}
        )

    assert summary(sdk([]), sdk(["a"])) == [("output-became-required", "outputs.Vent.a")]


def test_types_that_go_with_their_user_are_not_listed():
    old = from_parts(resources={TANK: in_and_out(vent=ref(VENT))}, types={VENT: object_of(self=ref(VENT))})
    assert summary(old, tank_with()) == [("input-removed", "Tank.vent")]
    assert summary(old, from_parts()) == [("resource-removed", "Tank")]


def test_a_type_that_is_gone_and_still_named_is_listed():
    sdk = from_parts(resources={TANK: in_and_out(vent=ref(VENT))}, types={VENT: object_of(a=STRING)})
    broken = MemoryTree({path: sdk[path] for path in sdk if not path.endswith("_inputs.py")})
    assert summary(sdk, broken) == [
        ("import-broken", "_inputs"),
        ("annotation-unresolved", "Tank.vent"),
        ("type-removed", "VentArgs"),
    ]


def test_the_first_setting_is_listed():
    assert summary(from_parts(), from_parts(config={"variables": {"a": STRING}})) == [
        ("config-added", "config.a")
    ]


def test_members_are_compared_through_a_rename():
    def sdk(token, **fields):
        types = {token: object_of(a=STRING, b=STRING, **fields)}
        return from_parts(resources={TANK: in_and_out(vent=ref(token))}, types=types)

    assert summary(sdk(VENT, c=STRING), sdk("acme:index:Flue")) == [
        ("input-removed", "FlueArgs.c"),
        ("type-renamed", "VentArgs"),
    ]


def test_a_long_chain_of_types_is_followed():
    def sdk(**last):
        types = {f"acme:index:T{n}": object_of(next=ref(f"acme:index:T{n + 1}")) for n in range(1200)}
        types["acme:index:T1200"] = object_of(a=STRING, **last)
        return from_parts(resources={TANK: {"inputProperties": {"first": ref("acme:index:T0")}}}, types=types)

    (finding,) = compare(sdk(b=STRING), sdk(), jobs=1).findings
    assert (finding.group, finding.path) == ("pulumi_acme.Tank", "pulumi_acme.T1200Args.b")


def test_a_widespread_change_is_one_finding_unless_it_breaks():
    def sdk(**properties):
        return from_parts(resources={f"acme:index:R{n}": in_and_out(**properties) for n in range(25)})

    without, with_region = sdk(), sdk(region=STRING)
    (finding,) = compare(without, with_region).findings
    assert finding.message.endswith("(and 24 more like it)")
    assert {finding.path, *finding.also} == {f"pulumi_acme.R{n}.region" for n in range(25)}
    assert len(compare(with_region, without).findings) == 25


@pytest.mark.parametrize(
    ("entry", "left"),
    [
        ("input-removed", ["c"]),
        ("pulumi_acme.Tank.a", ["b", "c"]),
        ("Tank", []),
        ("Tan", ["a", "b", "c"]),
        ("*.[ac]", ["b"]),
        ("input-removed:Tank.*", ["c"]),
        ("input-added:*.a", ["a", "b", "c"]),
    ],
)
def test_ignoring(entry, left):
    report = compare(tank_with(a=STRING, b=STRING), tank_with(c=STRING), ignore=[entry])
    assert [finding.path[-1] for finding in report.findings] == left
    assert report.ignored == 3 - len(left)
    assert report.bump == ("major" if "b" in left else "minor" if left else "none")


def test_a_misspelt_rule_is_refused():
    with pytest.raises(SdkgenError, match="did you mean 'input-removed'"):
        compare(tank_with(), tank_with(), ignore=["input-remved"])


def test_findings_follow_the_selected_files():
    old, new = tank_with(a=STRING), tank_with()
    assert summary(old, new, selected=lambda path: path.endswith("tank.py")) == [("input-removed", "Tank.a")]
    assert summary(old, new, selected=lambda path: not path.endswith("tank.py")) == []


def test_line_ends_and_a_byte_order_mark_change_nothing():
    sdk = tank_with(a=STRING)
    saved = {path: b"\xef\xbb\xbf" * path.endswith(".py") + sdk[path].replace(b"\n", b"\r\n") for path in sdk}
    assert summary(tank_with(a=STRING, b=STRING), MemoryTree(saved)) == [("input-removed", "Tank.b")]


@pytest.mark.parametrize("damage", [b"    @cached\n    @pulumi.getter\n", b"    @(\n"])
def test_what_cannot_be_read_is_not_compared_and_not_called_removed(damage):
    sdk = tank_with(a=STRING, b=STRING)
    report = compare(sdk, edited(sdk, "pulumi_acme/tank.py", b"    @pulumi.getter\n", damage))
    assert (report.findings, [file.path for file in report.not_compared]) == ((), ["pulumi_acme/tank.py"])
    assert "Not compared\n  pulumi_acme/tank.py: " in findings_text(report)


def test_a_hand_written_init_does_not_hide_a_removed_resource():
    new = MemoryTree({**from_parts(), "pulumi_acme/__init__.py": b"from .provider import *\n"})
    assert summary(tank_with(), new) == [("resource-removed", "Tank")]


def test_overlays_are_compared():
    old, new = (
        from_parts(overlays={"brew.py": source}) for source in (b"def boil(a): ...", b"def boil(): ...")
    )
    assert summary(old, new) == [("parameter-removed", "brew.boil.a")]


def test_a_move_behind_a_reexport_or_into_a_base_is_no_change():
    old = modules(__init__="class A:\n def f(self, a): ...\n def g(self): ...")
    base = "class Base:\n def f(self, a): ...\nclass A(Base):\n def __str__(self): self.g = 1"
    assert summary(old, modules(__init__="from ._a import A", _a=base)) == []


def test_a_reexported_function_is_listed_once_by_its_shortest_name():
    old, new = (modules(__init__="from .a import *", a=f"def f({names}): ...") for names in ("a, b=1", "a"))
    assert summary(old, new) == [("parameter-removed", "f.b")]


def test_cycles_of_imports_and_bases_end():
    old = modules(__init__="from .a import *\nx = x.y", a="from . import *\nclass A(B): ...\nclass B(A): ...")
    assert summary(old, modules(__init__="", a="class A: ...")) == [
        ("class-removed", "A"),
        ("class-removed", "B"),
    ]


def test_text_from_a_package_cannot_act_on_a_terminal():
    message = "\x1b[2J\nBreaking"
    text = findings_text(compare(tank_with(a=STRING), tank_with(a=STRING | {"deprecationMessage": message})))
    assert "\\x1b[2J\\nBreaking" in text


def test_the_command_gates_a_release_and_reads_its_settings(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_tree(tank_with(a=STRING), tmp_path / "old")
    write_tree(tank_with(), tmp_path / "new")
    arguments = "diff", "old", "new", "--api", "--format", "json", "--fail-on", "breaking"
    result = run(*arguments)
    report = json.loads(result.stdout)
    assert (result.exit_code, report["bump"]) == (1, "major")
    assert report["findings"][0].items() >= {"severity": "breaking", "path": "pulumi_acme.Tank.a"}.items()

    (tmp_path / "sdkgen.toml").write_text('[api]\nignore = ["input-removed"]\n')
    result = run(*arguments)
    assert (result.exit_code, json.loads(result.stdout)["ignored"]) == (0, 1)


def test_a_licence_above_the_header_changes_nothing():
    sdk = from_parts(resources={"acme:index:Tank": {"inputProperties": {"size": {"type": "integer"}}}})
    licence = b"# Copyright Acme.\n#\n# All rights reserved.\n\n"
    licensed = MemoryTree({path: licence * path.endswith(".py") + sdk[path] for path in sdk})
    report = compare(sdk, licensed)
    assert (report.findings, report.not_compared) == ((), ())
    (finding,) = compare(licensed, from_parts(resources={"acme:index:Tank": {}})).findings
    assert finding.path == "pulumi_acme.Tank.size"


def test_a_resource_that_became_an_overlay_is_not_called_removed():
    generated = from_parts(resources={"acme:index:Tank": {}})
    written = from_parts(overlays={"tank.py": b"class Tank: ...\n"})
    for report in (compare(generated, written), compare(written, generated)):
        assert (report.findings, [file.path for file in report.not_compared]) == ((), ["pulumi_acme/tank.py"])
    other = from_parts(overlays={"tank.py": b"class Vat: ...\n"})
    assert compare(generated, other).findings[0].rule == "resource-removed"


def test_a_reformatted_function_is_not_called_removed():
    sdk = from_parts(
        functions={"acme:index:run": {"inputs": object_of(a=STRING), "outputs": object_of(b=STRING)}}
    )
    reformatted = MemoryTree({**sdk, "pulumi_acme/run.py": sdk["pulumi_acme/run.py"].replace(b"'", b'"')})
    report = compare(sdk, reformatted)
    assert (report.findings, len(report.not_compared)) == ((), 1)


@pytest.mark.parametrize(
    ("condition", "status"),
    [("types", 1), ("crashes, types", 1), ("crashes,deploys", 0), ("breaking", 1), ("crash", 2), ("", 2)],
)
def test_failing_on_effects(condition, status, tmp_path):
    hop = {"acme:index:Hop": {"type": "string", "enum": [{"value": "a"}]}}
    for name, type_ in (("old", STRING), ("new", ref("acme:index:Hop"))):
        write_tree(
            from_parts(resources={TANK: {"inputProperties": {"a": type_}}}, types=hop), tmp_path / name
        )
    assert (
        run("diff", str(tmp_path / "old"), str(tmp_path / "new"), "--fail-on", condition).exit_code == status
    )


def test_every_format_shows_the_effect_the_successor_and_the_place(tmp_path):
    described = STRING | {"description": "The name."}
    write_tree(tank_with(title=described), tmp_path / "old")
    write_tree(tank_with(label=described), tmp_path / "new")

    def report(form):
        return run("diff", str(tmp_path / "old"), str(tmp_path / "new"), "--api", "--format", form).stdout

    (finding,) = json.loads(report("json"))["findings"]
    assert (
        finding.items()
        >= {"effect": "crashes", "successor": "pulumi_acme.Tank.label", "certain": False}.items()
    )
    assert [place["side"] for place in finding["places"]] == ["old", "new"]
    for place, name in zip(finding["places"], ("title", "label"), strict=True):
        lines = (tmp_path / place["side"] / place["file"]).read_text().splitlines()
        assert f"def {name}(self)" in lines[place["line"] - 1]
    for form in ("text", "markdown", "html"):
        shown = (
            "crashes",
            "pulumi_acme.Tank.label",
            "a guess",
            f"tank.py:{place['line']}",
            "binary are not seen",
        )
        assert [words for words in shown if words not in report(form)] == [], form
    assert "binary are not seen" in report("json")


def test_the_bump_is_a_least_one_while_a_file_is_not_compared():
    sdk = tank_with(a=STRING)
    damaged = edited(sdk, "pulumi_acme/tank.py", b"    @pulumi.getter\n", b"    @(\n")
    assert "Version bump: at least minor; 1 file not compared." in findings_text(compare(sdk, damaged))
    assert compare(sdk, damaged).fails_on({"install"})


def test_a_package_without_a_provider_is_not_said_to_have_one():
    assert "binary" not in findings_text(compare(modules(a="def f(): ..."), modules(a="")))
