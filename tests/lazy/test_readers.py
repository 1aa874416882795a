"""`generate --lazy`, and what `check`, `diff`, `extract` and `audit` make of it."""

from random import Random

import pytest
from support import mill
from support.sdks import edited
from support.tampering import add_statement, as_wheel, tamper

import sdkgen
from sdkgen.api.compare import compare
from sdkgen.tree import MemoryTree, open_tree


@pytest.fixture(scope="module")
def schema(tmp_path_factory):
    return mill.write_schema(tmp_path_factory.mktemp("schema"))


@pytest.fixture(scope="module")
def wheel(schema):
    return dict(open_tree(sdkgen.generate(schema, schema.parent / "dist", wheel=True, lazy=True).path))


@pytest.mark.parametrize("dialect", [None, "3.185"])
def test_every_reader_reads_it(schema, tmp_path, dialect):
    plain = sdkgen.generate(schema, tmp_path / "plain", dialect=dialect).path
    lazy = sdkgen.generate(schema, tmp_path / "lazy", dialect=dialect, lazy=True).path
    assert (lazy / "pulumi_mill/grind/_inputs_stone.py").exists()

    checked = sdkgen.check(schema, lazy)
    assert checked.ok and "--lazy" in checked.detected
    assert sdkgen.check(schema, plain, lazy=True).mend.count("--lazy") == 1
    assert sdkgen.audit(lazy).clean and sdkgen.audit(lazy, schema=schema).clean
    assert not sdkgen.diff(plain, lazy, api=True).api.findings
    assert not [file.path for file in sdkgen.diff(lazy, schema).files if file.path.endswith(".py")]
    extracted = sdkgen.extract(lazy)
    assert extracted.schema == sdkgen.extract(plain).schema
    assert "--lazy" in extracted.options and not extracted.inexact


def test_switching_layouts_leaves_nothing_behind(schema, tmp_path):
    (tmp_path / "sdkgen.toml").write_text(f"schema = '{schema}'\noutput = 'sdk'\nlazy = true\n")
    config = tmp_path / "sdkgen.toml"
    plain = dict(open_tree(sdkgen.generate(config=config, lazy=False).path))
    assert not sdkgen.check(config=config).ok
    assert not sdkgen.generate(config=config).backups
    assert sdkgen.check(config=config).ok
    back = sdkgen.generate(config=config, lazy=False)
    assert not back.backups and not back.warnings and dict(open_tree(back.path)) == plain


def test_a_change_of_api_is_placed_in_the_real_file(schema, tmp_path):
    changed = mill.schema()
    del changed["types"]["mill:grind:Tooth"]["properties"]["settingQ"]
    old = sdkgen.generate(schema, tmp_path / "old", lazy=True).path
    findings = sdkgen.diff(old, mill.write_schema(tmp_path, changed), api=True).api.findings
    places = [place for finding in findings for place in finding.places]
    assert places
    for place in places:
        assert "setting_q" in (old / place.file).read_text().splitlines()[place.line - 1]


def test_upgrade_finds_the_same_in_both_layouts(schema, tmp_path):
    changed = mill.schema()
    del changed["types"]["mill:grind:Tooth"]["properties"]["maxSize"]
    (tmp_path / "program.py").write_text(mill.PROGRAM)
    found = []
    for lazy in (False, True):
        old, new = (
            sdkgen.generate(source, tmp_path / f"{name}-{lazy}", lazy=lazy).path
            for name, source in {"old": schema, "new": mill.write_schema(tmp_path, changed)}.items()
        )
        found.append(sdkgen.upgrade(tmp_path / "program.py", old=old, new=new).findings)
    assert found[0] and found[0] == found[1]


def test_a_statement_added_to_any_module_is_singled_out(wheel):
    for number, path in enumerate(path for path in wheel if "/grind/" in path or path.endswith("_lazy.py")):
        audit = sdkgen.audit(as_wheel({**wheel, path: add_statement(wheel[path], Random(number))}))
        assert [file.path for file in audit.findings] == [path]


@pytest.mark.parametrize("seed", range(12))
def test_no_edit_hides(wheel, seed):
    path, content = tamper(wheel, Random(seed))
    assert path in [file.path for file in sdkgen.audit(as_wheel({**wheel, path: content})).findings]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("grind/__init__.py", b"stone: StoneArgs Stone", b"sieve: StoneArgs Stone"),
        ("grind/stone.py", b"        DriveArgs,\n", b"        MeshArgs,\n"),
        ("grind/_inputs.py", b"GearArgs GearArgsDict", b"GearArgs GearArgsDict Extra"),
        ("grind/_inputs_stone.py", b"        GearArgs\n", b""),
    ],
)
def test_an_edit_to_the_loading_is_singled_out(wheel, schema, tmp_path, path, old, new):
    path = f"pulumi_mill/{path}"
    assert old in wheel[path]
    edited = as_wheel({**wheel, path: wheel[path].replace(old, new)})
    assert [file.path for file in sdkgen.audit(edited).findings] == [path]
    assert path in sdkgen.extract(edited).inexact
    folder = sdkgen.generate(schema, tmp_path, lazy=True).path
    (folder / path).write_bytes(edited[path])
    assert [drift.path for drift in sdkgen.check(schema, folder).drift] == [path]


def test_a_file_named_like_a_part_is_not_taken_for_one(wheel):
    path = "pulumi_mill/grind/_inputs_more.py"
    audit = sdkgen.audit(as_wheel({**wheel, path: wheel["pulumi_mill/grind/_inputs_stone.py"]}))
    assert path in [file.path for file in audit.findings]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("pulumi_mill/__init__.py", b"    provider: ProviderArgs Provider\n", b""),
        ("pulumi_mill/grind/_inputs.py", b"_lazy.split(", b"print(1); _lazy.split("),
        (
            "pulumi_mill/grind/__init__.py",
            b'_lazy.package(__name__, """\n',
            b'_lazy.package(__name__, """\n x\n',
        ),
    ],
)
def test_api_does_not_pass_over_an_edit_of_the_loading(wheel, path, old, new):
    tampered = edited(wheel, path, old, new)
    assert path in [file.path for file in compare(MemoryTree(wheel), tampered).not_compared]
    assert not compare(tampered, tampered).not_compared
