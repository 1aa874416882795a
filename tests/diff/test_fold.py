import random
import re
from functools import cache

import pytest
from msgspec.structs import replace
from support import examples
from support.archives import encoded, wheel_files

import sdkgen
from sdkgen.codegen.options import Options
from sdkgen.codegen.sdk import GeneratedSdk
from sdkgen.dialects import TRAITS, dialect_for
from sdkgen.linediff.fold.rules import RULES
from sdkgen.linediff.fold.strings import code_of
from sdkgen.schema.bind import bind
from sdkgen.tree import MemoryTree
from sdkgen.workflows.packages import load_package
from sdkgen.workflows.refs import RefSources

COSMETIC = [name for name, trait in TRAITS.items() if trait.cosmetic]
STRING = {"type": "string"}
RULE = {"$ref": "#/types/acme:index:Rule"}
# Every cosmetic trait changes something in this schema's SDK.
SCHEMA = {
    "name": "acme",
    "language": {"python": {}},
    "provider": {"inputProperties": {"rule": RULE}},
    "types": {
        "acme:index:Rule": {
            "type": "object",
            "description": "A rule.",
            "properties": {
                "alpha": STRING
                | {"description": "One of:\n\n1. `a`\n1. `b`\n\n---\n\n```sh run this\nls \\\n```\n"},
                "property": STRING,
                "zulu": {"type": "integer", "description": "Mentions builtins.str in passing."},
            },
        },
        "acme:index:RuleSet": {"type": "object", "properties": {"rules": {"type": "array", "items": RULE}}},
        "acme:index:Tier": {"type": "string", "enum": [{"value": "hot"}]},
    },
    "resources": {
        "acme:index:Bucket": {
            "description": "A bucket.",
            "inputProperties": {
                "name": STRING | {"default": "builtins.str", "description": "Its name."},
                "old": STRING | {"deprecationMessage": "Write this:\nnew: builtins.str\nand no more."},
                "owner": {"$ref": "#/provider"},
                "rules": {"$ref": "#/types/acme:index:RuleSet"},
                "tier": {"$ref": "#/types/acme:index:Tier"},
            },
            "properties": {"rule": RULE},
        }
    },
}


@cache
def package(name):
    if name == "acme":
        return bind(SCHEMA, "acme.json", RefSources(()))[0]
    return load_package(examples.SCHEMAS[name], examples.refs(name))[0]


@cache
def sdk(dialect, name="acme", tool_name="sdkgen"):
    dialect = dialect_for(dialect) if isinstance(dialect, str) else dialect
    return MemoryTree(
        GeneratedSdk(package(name), Options(dialect=dialect, tool_name=tool_name), verify=False)
    )


def fold(old, new):
    trees = (side if isinstance(side, MemoryTree) else MemoryTree(encoded(side)) for side in (old, new))
    return sdkgen.diff(*trees, fold=True)


def shown(result):
    lines = (line for file in result.files for hunk in file.hunks() for line in hunk.lines)
    return [line[0] + line[1:].strip() for line in lines if line[0] in "+-"]


def edited(tree, path, before, after):
    path = f"pulumi_acme/{path}"
    assert before.encode() in tree[path]
    return dict(tree) | {path: tree[path].replace(before.encode(), after.encode(), 1)}


def without_and_with(trait):
    """The release that brought a trait, less the traits that only exist on top of another."""
    base = dialect_for(f"3.{TRAITS[trait].since}")
    base = replace(base, doubled_enum_import=False, dict_items_name_classes=False)
    return replace(base, **{trait: False}), replace(base, **{trait: True})


def test_every_cosmetic_trait_has_one_rule_and_no_other_trait_has():
    assert sorted(trait for rule in RULES for trait in rule.traits) == sorted(COSMETIC)


@pytest.mark.parametrize("trait", COSMETIC)
def test_a_cosmetic_trait_folds_to_nothing_under_its_own_rule(trait):
    old, new = map(sdk, without_and_with(trait))
    for result in (fold(old, new), fold(new, old)):
        assert shown(result) == []
        assert result.files == []
        assert next(rule.id for rule in RULES if trait in rule.traits) in [
            rule.rule for rule in result.folded
        ]


@pytest.mark.parametrize("name", ["acme", *examples.SCHEMAS])
def test_all_cosmetic_traits_at_once_fold_to_nothing(name):
    newest = dialect_for("latest")
    oldest = replace(newest, **dict.fromkeys(COSMETIC, False))
    result = fold(sdk(oldest, name, "tfgen"), sdk(newest, name))
    assert shown(result) == []
    assert result.files == []


def test_a_behavioural_trait_shows():
    result = fold(sdk("3.241"), sdk("3.242"))
    assert any("RuleArgsDict" in line for line in shown(result))


def test_lines_are_counted_by_rule():
    old = "import builtins\n\nclass A:\n    a: builtins.str\n    b: builtins.int\n    c: builtins.bool\n"
    new = old.replace("builtins.", "_builtins.").replace("builtins\n", "builtins as _builtins\n")
    result = fold({"a.py": old, "b.py": old}, {"a.py": new, "b.py": new.replace("bool", "float")})
    assert [(rule.rule, rule.lines, rule.files) for rule in result.folded] == [("private-builtins", 9, 2)]
    assert shown(result) == ["-c: builtins.bool", "+c: _builtins.float"]


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("bucket.py", "name = 'builtins.str'", "name = '_builtins.str'"),
        ("bucket.py", "\nnew: builtins.str", "\nnew: _builtins.str"),
        ("_inputs.py", "Mentions builtins.str", "Mentions _builtins.str"),
        (
            "bucket.py",
            "name: pulumi.Input[Optional[_builtins.str]]",
            "name: pulumi.Input[Optional[_builtins.int]]",
        ),
        ("bucket.py", "name: pulumi.Input[Optional[_builtins.str]]", "name: pulumi.Input[_builtins.str]"),
        ("bucket.py", "import builtins as _builtins", "import os as _builtins"),
        ("bucket.py", "import builtins as _builtins", "import builtins as _builtins; import os"),
        ("bucket.py", "@_builtins.property", "@_builtins.eval"),
        ("bucket.py", '@pulumi.type_token("acme:index:Bucket")', '@pulumi.type_token("acme:index:Other")'),
        ("bucket.py", '@pulumi.type_token("acme:index:Bucket")', '@pulumi.type_token(exec("1"))'),
        ("bucket.py", "by sdkgen. ***", "by sdkgen\rimport os # . ***"),
        ("bucket.py", "A bucket.", "A bucket!"),
        ("provider.py", "'outputs.Rule']", "'outputs.Other']"),
        ("_inputs.py", "2. `b`", "2. `c`"),
        (
            "_inputs.py",
            "class RuleArgsDict(TypedDict):",
            "class RuleArgsDict(TypedDict):\n    extra = print()",
        ),
        ("_enums.py", '"hot"', '"hot\x02"'),
    ],
)
@pytest.mark.parametrize("old", ["3.150", "3.164"])
def test_an_edit_among_the_churn_shows(old, path, before, after):
    untouched = shown(fold(sdk(old), sdk("3.262")))
    added = [
        line
        for line in shown(fold(sdk(old), edited(sdk("3.262"), path, before, after)))
        if line not in untouched
    ]
    assert any(after.split("\n")[-1].strip() in line for line in added)


def test_an_import_that_is_still_needed_shows():
    old = "import builtins\nimport copy\n\ndef f(a: builtins.str,\n b: builtins.int):\n copy.copy(a)\n"
    new = old.replace("import copy\n", "").replace("builtins\n", "builtins as _builtins\n")
    lines = shown(fold({"a.py": old}, {"a.py": new.replace("builtins.str", "_builtins.str")}))
    assert {"-import builtins", "-import copy"} <= set(lines)


def test_any_one_changed_line_shows_at_its_real_number():
    old, new = sdk("3.164", "orchard-1.0.0"), sdk("3.262", "orchard-1.0.0")
    generator = random.Random(0)
    for _ in range(150):
        path = generator.choice([path for path in new if path.endswith(".py")])
        lines = new[path].split(b"\n")
        index = generator.randrange(len(lines) - 1)
        cut = generator.randint(0, len(lines[index]))
        lines[index] = lines[index][:cut] + b"Q" + lines[index][cut:]
        if b"WARNING: this file" in lines[index]:
            continue
        [file] = fold({path: old[path]}, {path: b"\n".join(lines)}).files
        real = {"-": old[path].decode().split("\n"), "+": b"\n".join(lines).decode().split("\n")}
        found = set()
        for hunk in file.hunks():
            numbers = {"-": hunk.old_start, "+": hunk.new_start}
            for line in hunk.lines:
                if line[0] == "+" or (line[0] == "-" and not path.endswith("_inputs.py")):
                    assert real[line[0]][numbers[line[0]] - 1] == line[1:]
                    found.add((line[0], numbers[line[0]]))
                numbers = {sign: number + (line[0] in (sign, " ")) for sign, number in numbers.items()}
        assert ("+", index + 1) in found


@pytest.mark.parametrize(
    ("after", "docstrings_only"),
    [("A pail.", True), ('A pail.\n\n        It\'s # "big".', True), ('"""; print(); """', False)],
)
def test_changes_only_in_docstrings_are_marked(after, docstrings_only):
    [file] = fold(sdk("3.184"), edited(sdk("3.185"), "bucket.py", "A bucket.", after)).files
    assert file.docstrings_only == docstrings_only


@pytest.mark.parametrize(
    "template",
    [
        'x = (\n    """\n    {}\n    """\n)\n',
        'x = """\n{}\n"""\n',
        '# """\n{}\n# """\n',
        "'''\n\"\"\"\n'''\n{}\n'''\n\"\"\"\n'''\n",
    ]
    + [
        'def f():\n    """\n    \\\\"""\n    {}\n    """\n    """\n',
        'f(a,\n  """{}"""\n)\n',
        'x =  """{}"""\n',
    ],
)
def test_what_only_looks_like_a_docstring_is_code(template):
    old, new = (code_of(template.format(word).encode()) for word in ("one", "two"))
    assert old != new


@pytest.mark.parametrize(
    ("before", "after", "docstrings_only"),
    [
        ("    return a\n", '    """New."""\n    return a\n', True),
        ('    """\n    Text.\n    """\n    run()\n', '    """\n    Text.\n    """\n    ruin()\n', False),
        ('    run()\n    """\n    Text.\n    """\n', '    ruin()\n    """\n    Text.\n    """\n', False),
        ('    """\n    """\n    run()\n    """\n    """\n', '    """\n    run()\n    """\n', False),
    ],
)
def test_an_edit_next_to_a_docstring(before, after, docstrings_only):
    [file] = fold({"a.py": "def f(a):\n" + before}, {"a.py": "def f(a):\n" + after}).files
    assert file.docstrings_only == docstrings_only


def test_a_plugin_version_that_is_not_the_releases_shows():
    def wheel(version, stamp):
        return wheel_files({"acme/pulumi-plugin.json": f'{{\n  "version": "{stamp}"\n}}\n'}, version)

    assert fold(wheel("1.0.0", "1.0.0"), wheel("2.0.0a7", "2.0.0-alpha.7")).files == []
    assert shown(fold(wheel("1.0.0", "1.0.0"), wheel("2.0.0", "6.6.6")))[-1] == '+"version": "6.6.6"'


def test_the_manual_lists_every_rule():
    manual = (examples.ROOT / "docs/diffs.md").read_text("utf-8")
    assert {rule.id for rule in RULES} <= set(re.findall(r"`([a-z-]+)`", manual))


@pytest.mark.parametrize("seed", range(8))
def test_scrambled_modules_give_sound_hunks(seed):
    generator = random.Random(seed)
    scraps = [
        b'"""',
        b"'''",
        b"",
        b"\\",
        b"\r",
        b"        :param x y: z",
        b"import copy",
        b"elif False:",
        b"\x05",
    ]

    def scrambled(content):
        lines = content.split(b"\n")
        for _ in range(generator.randrange(5)):
            start = generator.randrange(len(lines))
            inserted = generator.choices(generator.choice([scraps, lines]), k=generator.randrange(3))
            lines[start : start + generator.choice([0, 1, 2, 1000])] = inserted or [b""]
        return b"\n".join(lines)

    for _ in range(10):
        sides = [sdk(generator.choice(["3.150", "3.164", "3.200", "3.240", "latest"])) for _ in "ab"]
        for file in fold(*({path: scrambled(side[path]) for path in side} for side in sides)).files:
            signs = [[line[0] for line in hunk.lines] for hunk in file.hunks()]
            assert [sum(hunk.count(sign) for hunk in signs) for sign in "+-"] == [file.added, file.removed]
            for hunk, found in zip(file.hunks(), signs, strict=True):
                counts = [
                    int(count or 1)
                    for count in re.match(r"@@ -\d+,?(\d*) \+\d+,?(\d*)", hunk.header).groups()
                ]
                assert counts == [found.count(" ") + found.count(sign) for sign in "-+"]
