"""What takes the place of a resource, function or member, and how certain that is."""

import pytest
from support.sdks import STRING, from_parts, in_and_out, object_of

from sdkgen.api.compare import compare
from sdkgen.api.pairing import Comparison
from sdkgen.api.sides import open_surfaces

INTEGER = {"type": "integer"}
RULE = "acme:cache:Rule"
ALIASED = {"aliases": [{"type": RULE}]}


def summary(old, new):
    return [
        (found.rule, found.path.partition(".")[2], (found.successor or "").partition(".")[2], found.certain)
        for found in compare(old, new).findings
        if found.severity != "info"
    ]


def resources(definitions):
    return from_parts(resources=definitions)


def tank(required=(), **properties):
    return resources({"acme:index:Tank": in_and_out(**properties) | {"requiredInputs": list(required)}})


def described(text, type_=STRING):
    return type_ | {"description": text}


def deprecated(text, type_=STRING):
    return type_ | {"deprecationMessage": text}


def test_of_two_heirs_the_namesake_is_taken_and_compared():
    old = resources({RULE: in_and_out(a=STRING, b=STRING)})
    new = resources({f"acme:redis:{name}": in_and_out(a=STRING) | ALIASED for name in ("Rule", "ZRule")})
    assert summary(old, new) == [
        ("resource-renamed", "cache.Rule", "redis.Rule", True),
        ("input-removed", "redis.Rule.b", "", True),
    ]


def test_of_two_heirs_with_other_names_one_is_a_guess():
    new = resources({"acme:redis:A": ALIASED, "acme:redis:B": ALIASED})
    assert summary(resources({RULE: {}}), new) == [("resource-renamed", "cache.Rule", "redis.A", False)]


def test_a_successor_that_was_already_there_is_compared_under_the_old_name():
    heir = {"acme:redis:Gate": in_and_out(a=STRING, c=STRING) | ALIASED}
    old, new = resources({RULE: in_and_out(a=STRING, b=INTEGER)} | heir), resources(heir)
    assert summary(old, new) == [
        ("resource-removed", "cache.Rule", "redis.Gate", True),
        ("input-removed", "cache.Rule.b", "", True),
    ]
    assert (
        Comparison(*open_surfaces(old, new)).of("pulumi_acme.cache.Rule").new.name == "pulumi_acme.redis.Gate"
    )


def test_only_one_copy_of_a_versioned_resource_is_compared():
    tokens = [RULE, "acme:cache/v1:Rule"]
    old = resources({token: in_and_out(a=STRING, b=STRING) for token in tokens})
    new = resources(
        {"acme:redis:Rule": in_and_out(a=STRING) | {"aliases": [{"type": each} for each in tokens]}}
    )
    assert [found[:3] for found in summary(old, new)] == [
        ("resource-renamed", "cache.v1.Rule", "redis.Rule"),
        ("resource-renamed", "cache.Rule", "redis.Rule"),
        ("input-removed", "redis.Rule.b", ""),
    ]


def test_a_function_with_one_new_namesake_is_a_guess():
    def sdk(module, **inputs):
        function = {"inputs": object_of(**inputs)}
        return from_parts(functions={f"acme:{module}:getRule": function})

    assert summary(sdk("cache", a=STRING, b=STRING), sdk("redis", a=STRING)) == [
        ("function-renamed", "cache.get_rule", "redis.get_rule", False),
        ("input-removed", "redis.get_rule.b", "", False),
    ]
    assert summary(sdk("cache", a=STRING), sdk("mail", z=STRING)) == [
        ("function-removed", "cache.get_rule", "", True)
    ]


@pytest.mark.parametrize(
    "advice",
    [
        "acme.cache/rule.Rule has been deprecated in favor of acme.redis/gate.Gate",
        "Please use `acme:redis:Gate`.",
        "Use the redis.Gate resource instead.",
        "This is replaced by acme_redis_gate.",
    ],
)
def test_a_deprecation_names_the_successor(advice):
    gate = {"acme:redis:Gate": in_and_out(a=STRING)}
    rule = in_and_out(a=STRING, b=STRING)
    plain, warned = (resources({RULE: each} | gate) for each in (rule, rule | {"deprecationMessage": advice}))
    assert summary(plain, warned) == [
        ("deprecated", "cache.Rule", "redis.Gate", True),
        ("successor-differs", "cache.Rule", "redis.Gate", True),  # no alias links them
        ("successor-differs", "cache.Rule.b", "redis.Gate", True),
    ]
    assert summary(warned, resources(gate))[0] == ("resource-removed", "cache.Rule", "redis.Gate", True)


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (tank(a=described("One.")), tank(b=described("One."), c=STRING), ("property-renamed", "b", False)),
        (tank(a=described("Not `x`.")), tank(b=described("Not `y`.")), ("property-renamed", "b", False)),
        (tank(a=described("One.")), tank(b=described("One.", INTEGER)), ("input-removed", "", True)),
        (
            tank(a=described("One.")),
            tank(b=described("One."), c=described("One.")),
            ("input-removed", "", True),
        ),
        (tank(a=STRING), tank(b=STRING), ("input-removed", "", True)),
        (tank(a=deprecated("Use `maxB`.")), tank(maxB=STRING, c=STRING), ("property-renamed", "max_b", True)),
        (tank(a=deprecated("Use b instead."), b=STRING), tank(b=STRING), ("input-removed", "b", True)),
        (tank(a=deprecated("Use b instead."), b=INTEGER), tank(b=INTEGER), ("input-removed", "b", False)),
        (tank(a=deprecated("This is like b."), b=STRING), tank(b=STRING), ("input-removed", "", True)),
        (
            tank(a=STRING, b=STRING),
            tank(a=deprecated("Use b."), b=STRING),
            ("property-deprecated", "b", True),
        ),
        (
            tank("a", a=described("The zone's name.")),
            tank(["name"], name=STRING),
            ("property-renamed", "name", False),
        ),
    ],
)
def test_the_successor_of_a_member(old, new, expected):
    ((rule, path, successor, certain),) = summary(old, new)
    assert (path, (rule, successor.removeprefix("Tank."), certain)) == ("Tank.a", expected)
