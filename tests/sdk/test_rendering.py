"""Our compiler of templates means by a call what Jinja's does."""

import jinja2
import pytest

from sdkgen.codegen.rendering import _environment


@pytest.mark.parametrize(
    "template",
    [
        "{{ show(1, b=2) }} 100% {{ (3, 4) }}",
        "{{ show(*[1, 2], **{'c': 3}) }}",
        "{% macro box() %}[{{ caller() }}]{% endmacro %}{% call box() %}{{ show(1) }}{% endcall %}",
    ],
)
def test_a_template_renders_as_with_jinjas_own_compiler(template):
    def show(*positional, **named):
        return f"{positional} {named}"

    assert _environment().from_string(template).render(show=show) == jinja2.Template(template).render(
        show=show
    )
