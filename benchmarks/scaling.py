"""Awkward shapes of input at two sizes. Ten times the input should cost at most about ten times as much."""

from functools import cache, partial

from benchmarks import inputs
from benchmarks.rows import Row, sdkgen

GROWTH = 10
_SLACK = 1.2
_TEXT = {"type": "string", "description": "A value."}


def _ref(number):
    return {"$ref": f"#/types/shape:index:Part{number}"}


def _schema(properties, types=()):
    resource = {"inputProperties": properties, "properties": properties}
    return {
        "name": "shape",
        "resources": {"shape:index:Whole": resource},
        "types": {
            f"shape:index:Part{n}": {"type": "object", "properties": own} for n, own in enumerate(types)
        },
    }


def many_types(count):
    """A tree of ten branches, so that every type is used."""

    def children(parent):
        return {f"part{child}": _ref(child) for child in range(10 * parent + 1, min(10 * parent + 11, count))}

    return _schema({"root": _ref(0)}, [{"value": _TEXT, **children(n)} for n in range(count)])


def chain(count):
    links = [{"value": _TEXT, "next": _ref(n + 1)} for n in range(count - 1)]
    return _schema({"first": _ref(0)}, [*links, {"value": {**_TEXT, "replaceOnChanges": True}}])


def cycles(count):
    """Every type refers to every type, itself included, with `count` references in all."""
    everyone = {f"part{n}": _ref(n) for n in range(round(count**0.5))}
    return _schema({"root": _ref(0)}, [{"value": _TEXT, **everyone}] * len(everyone))


def many_properties(count):
    return _schema({f"setting{n}": _TEXT for n in range(count)})


def same_members(count):
    kind = {"type": "string", "enum": [{"name": "Same", "value": f"value{n}"} for n in range(count)]}
    return _schema({"kind": _ref(0)}) | {"types": {"shape:index:Part0": kind}}


def renamed_members(count):
    """No two sizes share a member's name, so a diff finds them all renamed."""
    members = [{"name": f"Of{count}Member{n}", "value": f"value{n}"} for n in range(count)]
    return _schema({"kind": _ref(0)}) | {"types": {"shape:index:Part0": {"type": "string", "enum": members}}}


SHAPES = {
    "types": (many_types, 20_000, "types in one module"),
    "chain": (chain, 2_000, "nested types"),
    "cycles": (cycles, 40_000, "references between types that all refer to each other"),
    "properties": (many_properties, 5_000, "properties of one resource"),
    "same": (same_members, 40_000, "enum members of one name"),
    "renamed": (renamed_members, 8_000, "enum members, all renamed"),
}


@cache
def _saved(shape, count):
    return inputs.saved(f"{shape}-{count}", SHAPES[shape][0](count))


def _job(shape, command, count):
    schema, label = _saved(shape, count), f"{count:,}"
    if command == "generate":
        return sdkgen("generate", schema, "-o", "out", label=label)
    if command == "audit":
        return sdkgen("audit", inputs.generated(schema), label=label)
    older = inputs.generated(_saved(shape, count * 9 // 10))
    return sdkgen("diff", older, inputs.generated(schema), "--api", label=label)


def _row(work, job_of, count):
    limit = GROWTH * _SLACK
    return Row(work, job_of(count), job_of(count // GROWTH), within=limit, memory_share=limit)


def shape_row(shape, command):
    _, count, noun = SHAPES[shape]
    return _row(f"{command}, {count:,} {noun}", partial(_job, shape, command), count)


def _unrelated_files(count):
    folders = [inputs.SCRATCH / f"{side}-{count}" for side in ("old", "new")]
    for folder in folders:
        folder.mkdir(exist_ok=True)
        (folder / "data.py").write_text("".join(f"value = '{folder.name} {n}'\n" for n in range(count)))
    return sdkgen("diff", *folders, label=f"{count:,}")


def _short_lines(options, count):
    folders = [inputs.SCRATCH / f"short-{side}-{count}" for side in ("old", "new")]
    for folder, text in zip(folders, ("", "1\n" * count), strict=True):
        folder.mkdir(exist_ok=True)
        (folder / "data.py").write_text(text)
    return sdkgen("diff", *folders, *options, label=f"{count:,}")


ROWS = {
    **{
        f"scaling/{shape}/{command.split('--')[-1]}": partial(shape_row, shape, command)
        for shape in SHAPES
        for command in ("generate", "audit", "diff --api")
    },
    **{
        f"scaling/lines/{options[-1].strip('-')}": partial(
            _row, f"diff {' '.join(options)}, 4,500,000 new lines", partial(_short_lines, options), 4_500_000
        )
        for options in (["--api"], ["--format", "html"])
    },
    "scaling/unrelated/diff": partial(
        _row, "diff, 500,000 lines with none in common", _unrelated_files, 500_000
    ),
}
