"""The changes of one symbol, asked for without reading the rest."""

import pytest
from support import examples
from support.sdks import STRING, from_file, from_parts, in_and_out, object_of, ref

from sdkgen.api.declarations import Role
from sdkgen.api.pairing import Comparison
from sdkgen.api.sides import open_surfaces, read_whole
from sdkgen.tree import MemoryTree

TANK, VENT, FLUE = "acme:brew:Tank", "acme:brew:Vent", "acme:brew:Flue"


class WatchedTree(MemoryTree):
    def __init__(self, files):
        super().__init__(files)
        self.read = set()

    def __getitem__(self, path):
        self.read.add(path)
        return super().__getitem__(path)


def comparison_of(old, new):
    return Comparison(*open_surfaces(old, new))


def vented(token, **fields):
    resources = {TANK: in_and_out(vent=ref(token))} | {f"acme:other:R{n}": {} for n in range(3)}
    return from_parts(resources=resources, types={token: object_of(a=STRING, b=STRING, **fields)})


def test_a_change_is_data():
    old, new = (from_parts(resources={TANK: in_and_out(size=STRING | {"default": size})}) for size in "SL")
    comparison = comparison_of(old, new)
    (change,) = comparison.of("pulumi_acme.brew.Tank").changes
    assert (change.rule, change.effect, change.role) == ("default-changed", "deploys", Role.INPUT)
    assert (change.old_owner.name, change.old.name) == ("pulumi_acme.brew.Tank", "size")
    assert change.values == ("'S'", "'L'")
    for place, tree, side in zip(comparison.places(change), (old, new), ("old", "new"), strict=True):
        assert place.side == side
        assert b"def size(self) -> pulumi.Input" in tree[place.file].splitlines()[place.line - 1]


def test_nested_types_are_followed_and_other_modules_are_not_read():
    old, new = WatchedTree(vented(VENT, c=STRING)), WatchedTree(vented(FLUE))
    comparison = comparison_of(old, new)
    old.read.clear()
    new.read.clear()
    (vent,) = comparison.types_of(comparison.of("pulumi_acme.brew.Tank"), Role.INPUT, "vent")
    assert [(change.rule, change.successor) for change in vent.changes] == [
        ("type-renamed", "pulumi_acme.brew.FlueArgs"),
        ("input-removed", ""),
    ]
    assert [path for path in old.read | new.read if "/other/" in path] == []


def test_a_renamed_type_is_found_by_its_own_name():
    compared = comparison_of(vented(VENT), vented(FLUE)).of("pulumi_acme.brew.VentArgs")
    assert compared.new.name == "pulumi_acme.brew.FlueArgs"


def test_what_is_gone_and_what_never_was():
    comparison = comparison_of(
        from_parts(resources={TANK: {}}, config={"variables": {"a": STRING}}), from_parts()
    )
    assert [change.rule for change in comparison.of("pulumi_acme.brew.Tank").changes] == ["resource-removed"]
    assert [change.rule for change in comparison.of("pulumi_acme.config").changes] == ["config-removed"]
    assert comparison.of("pulumi_acme.brew.Vat") is None


@pytest.mark.parametrize("order", [1, -1])
def test_each_symbol_alone_changes_as_it_does_in_the_whole(order):
    trees = [MemoryTree(from_file(examples.SCHEMAS[f"orchard-{n}.0.0"])) for n in (1, 2)][::order]
    whole = comparison_of(*trees)
    read_whole(whole.old, whole.new, jobs=1)

    def summary(compared):
        return [(change.rule, change.path, change.successor) for change in compared.changes]

    alone = {name: summary(comparison_of(*trees).of(name)) for name in whole.old}
    assert alone == {name: summary(whole.of(name)) for name in whole.old}
    assert any(alone.values())
