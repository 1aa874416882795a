"""The Jinja environment. What a template renders is final: nothing reformats it."""

from functools import cache
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame

from sdkgen.data import data_folder


class _DirectCode(CodeGenerator):
    """Compiles templates to the Python that one would write by hand, which runs twice as fast.

    The price is generality that our templates do not use: `a.b` is never `a["b"]`, a function is never
    handed the context, nothing is autoescaped, and no template extends another.
    """

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        self.visit(node.node, frame)
        self.write("(")
        for argument in (*node.args, *node.kwargs):
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        """One `%` format for a run of text and expressions, which Python compiles as an f-string."""
        layout = [
            part.data.replace("%", "%%") if isinstance(part, nodes.TemplateData) else "%s"
            for part in node.nodes
        ]
        self.writeline("yield (" if frame.buffer is None else f"{frame.buffer}.append(", node)
        self.write(f"{''.join(layout)!r} % (")
        for part in node.nodes:
            if not isinstance(part, nodes.TemplateData):
                self.visit(part, frame)
                self.write(", ")
        self.write("))")


class _Environment(jinja2.Environment):
    code_generator_class = _DirectCode


@cache
def _environment() -> jinja2.Environment:
    return _Environment(
        loader=jinja2.FileSystemLoader(data_folder("templates")),
        # Jinja notices a changed template, but not a changed compiler: count up when this file changes.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="sdkgen-1-%s.cache"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)
