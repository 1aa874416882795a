"""However a program writes a value and wherever it passes it, the engine gets what the schema says."""

import json
from random import Random

import pytest
from support.random_values import ENVIRONMENT, STYLES, Inputs, marked, revealed
from support.running import run_program, write_tree
from support.sdks import from_parts

import sdkgen

PACKAGES_A_RUN = 12
PRELUDE = """\
import asyncio

def later(value):
    return pulumi.Output.from_input(0).apply(lambda _: value)

def awaited(value):
    return asyncio.ensure_future(asyncio.sleep(0, value))

result = {}
"""


def draw(seed):
    return Inputs(Random(seed), f"kiln{seed}")


def program(inputs, arguments):
    lines = [f"import pulumi_{inputs.name} as sdk"]
    for style in STYLES:
        name = f"{inputs.name} {style}"

        def given(style=style, **options):
            return inputs.written(arguments, style, **options)

        lines += [
            f"oven = sdk.Oven('{name} keywords', {given()})",
            f"sdk.Oven('{name} args', sdk.OvenArgs({given()}))",
            f"sdk.Oven.get('{name} get', 'id', {given()})",
            f"sdk.Provider('{name} provider', {given()})",
            f"oven.fire({given()})",
            f"sdk.find_oven({given(suffix='', outputs=False)})",
            f"result['{name}'] = sdk.find_oven_output({given(suffix='')}).is_secret()",
        ]
    return "\n".join(lines) + "\n"


def assert_provider_got(got, wanted, properties):
    """A provider's settings that are not strings travel as JSON, which is secret if any part is."""
    assert got.keys() == wanted.keys()
    for name, value in wanted.items():
        is_secret = marked(value) != revealed(value)
        text = got[name]["secret"] if is_secret else got[name]
        assert (text if properties[name].get("type") == "string" else json.loads(text)) == revealed(value)


@pytest.mark.parametrize("first_seed", range(0, 4 * PACKAGES_A_RUN, PACKAGES_A_RUN))
def test_every_form_of_a_value_is_sent_alike(first_seed, tmp_path, layout):
    drawn = [
        (inputs, inputs.arguments()) for inputs in map(draw, range(first_seed, first_seed + PACKAGES_A_RUN))
    ]
    for inputs, _ in drawn:
        write_tree(layout(from_parts(**inputs.schema())), tmp_path)
    found = {f"{inputs.name}:index:findOven": {"found": "yes"} for inputs, _ in drawn}
    source = PRELUDE + "".join(program(*pair) for pair in drawn)
    run = run_program(source, tmp_path, env=ENVIRONMENT, results=found)

    for inputs, arguments in drawn:
        wanted = inputs.sent(arguments, inputs.properties)
        looked_up = inputs.sent(arguments, inputs.properties, defaults=False)
        for name in (f"{inputs.name} {style}" for style in STYLES):
            assert run.inputs(f"{name} keywords") == marked(wanted), name
            assert run.inputs(f"{name} args") == marked(wanted), name
            assert run.inputs(f"{name} get") == marked(looked_up), name
            assert_provider_got(run.inputs(f"{name} provider"), wanted, inputs.properties)
            assert run.inputs(f"{name} provider") == run.inputs(f"{inputs.name} classes provider"), name
            assert run.result[name] == (marked(wanted) != revealed(wanted)), name
        calls = [call for call in run.calls if call["token"].startswith(f"{inputs.name}:")]
        invoked = [call["args"] for call in calls if call["token"].endswith("findOven")]
        assert invoked == [revealed(wanted)] * 2 * len(STYLES), inputs.name
        fired = [call["args"] for call in calls if call["token"].endswith("fire")]
        assert fired == [marked(wanted) | {"__self__": call.get("__self__")} for call in fired], inputs.name
        assert len(fired) == len(STYLES)


@pytest.mark.parametrize("seed", range(25))
def test_what_converts_inputs_is_accounted_for(seed, tmp_path):
    write_tree(from_parts(**draw(seed).schema()), tmp_path)
    assert [file.path for file in sdkgen.audit(tmp_path).findings] == []
