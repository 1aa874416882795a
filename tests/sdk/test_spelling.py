import ast

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sdkgen.codegen.names.scopes import give_out
from sdkgen.codegen.names.upstream import enum_member_name, snake
from sdkgen.codegen.spelling.literals import Literals, decimal, docstring_text, double_quoted, enum_number
from sdkgen.support.graph import components


def pairs(text):
    return [pair.split("=") for pair in text.split()]


@pytest.mark.parametrize(
    ("name", "expected"),
    pairs(
        """memoryMB=memory_mb allowedIDs=allowed_ids maxVMsPerHost=max_vms_per_host HTTPProxy=http_proxy
        xYAxis=x_y_axis SHA512Sum=sha512_sum DRY_RUN=dr_y__run min_Size=min__size dry-run=dry_run $id=_id
        2faCode=_2fa_code class=class_ exec=exec_ True=true type=type GetPublicIPs=get_public_i_ps
        getPublicIPs=get_public_ips größeÜber=größe_über a→b=a_b"""
    ),
)
def test_snake(name, expected):
    assert snake(name) == expected


@pytest.mark.parametrize(
    ("label", "expected"),
    pairs("slowRoast=SLOW_ROAST 3=THREE *=ASTERISK 25=OVEN_HEAT_25 -0.5=OVEN_HEAT_0_5 is=IS_ GAS-UK=GA_S_UK"),
)
def test_enum_member_name(label, expected):
    assert enum_member_name(label, "OvenHeat") == expected


@pytest.mark.parametrize(
    ("value", "as_default", "in_enum"),
    [(2.0, "2", "2"), (0.25, "0.25", "0.25"), (3e6, "3000000", "3e+06"), (1.5e-5, "0.000015", "1.5e-05")],
)
def test_numbers(value, as_default, in_enum):
    assert (decimal(value), enum_number(value)) == (as_default, in_enum)


awkward_text = st.text("'\"\\\n\r\0ux{N é\x1b\u2028", max_size=8)


@given(awkward_text)
def test_any_text_stays_text(text):
    literals = Literals(mended=True)
    for spell in (literals.string, literals.message, literals.log_message, double_quoted):
        assert ast.literal_eval(spell(text)) == text
    as_python_reads_it = f"\n{text}\n".replace("\r\n", "\n").replace("\r", "\n")
    assert ast.literal_eval(f'"""\n{docstring_text(text)}\n"""') == as_python_reads_it


@pytest.mark.filterwarnings("ignore:invalid escape sequence")
@given(awkward_text | st.sampled_from(["' + str(1) + '", '""" + str(1) + """', "a' 'b", "a' # "]))
def test_no_text_becomes_code_under_a_dialect(text):
    literals = Literals(mended=False)
    for spell in (literals.string, literals.message, literals.log_message):
        assert isinstance(ast.parse(f"[{spell(text)}]", mode="eval").body.elts[0], ast.Constant)


def test_a_name_that_works_upstream_chooses_first():
    assert give_out(["opts", "opts_", "_x", "_x"], frozenset({"opts"}), ["opts", "opts_", "__x", "_x"]) == [
        "opts__",
        "opts_",
        "_x_",
        "_x",
    ]


def test_components_come_after_what_they_lead_to():
    graph, finished, order = {1: [2], 2: [3, 4], 3: [1], 4: [5], 5: [4, 6], 6: []}, set(), []
    for component in components(1, graph.__getitem__, finished):
        finished.update(component)
        order.append(sorted(component))
    assert order == [[6], [4, 5], [1, 2, 3]]
