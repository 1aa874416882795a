import pytest
from support.markdown import chooser, span

from sdkgen.codegen.markdown.old_bridge import with_python_text
from sdkgen.schema.model import Package, Primitive, Property, PythonOptions, Resource

EXAMPLE = f"## Example\n\n{chooser('go', 'python')}\n"


def rewritten(description, of_property="", compatibility="tfbridge20"):
    inputs = (Property("size", Primitive("string"), description=of_property),)
    tank = Resource("acme:brew:Tank", inputs, description=description)
    package = Package(
        name="acme", python=PythonOptions(compatibility=compatibility), resources={tank.token: tank}
    )
    tank = with_python_text(package).resources[tank.token]
    return tank.description, tank.inputs[0].description


def test_a_section_whose_example_has_no_python_goes():
    page = f"A tank.\n\n{EXAMPLE}\n### Old\n\nBefore.\n{chooser('yaml')}\nAfter.\n\n## Import\n"

    assert rewritten(page)[0] == f"A tank.\n\n{EXAMPLE}\n## Import\n"


def test_the_packages_names_are_spelled_for_python_outside_fences():
    names = "`acme.brew.Tank`, acme.Vat, acme.brew.getTankSize, acme.com, x.acme.Vat\n```sh\nacme.Vat\n```\n"
    python = "`brew.Tank`, Vat, brew_get_tank_size, acme.com, x.acme.Vat\n```sh\nacme.Vat\n```\n"

    assert rewritten(names + EXAMPLE, names) == (python + EXAMPLE, python)


@pytest.mark.parametrize(
    ("page", "of_property", "compatibility"),
    [(EXAMPLE, span("a_b"), "tfbridge20"), ("", "", "tfbridge20"), (EXAMPLE, "", "")],
    ids=["has spans", "has no choosers", "is not bridged"],
)
def test_any_other_package_is_left_alone(page, of_property, compatibility):
    assert rewritten(f"acme.Vat\n{page}", of_property, compatibility)[0] == f"acme.Vat\n{page}"
