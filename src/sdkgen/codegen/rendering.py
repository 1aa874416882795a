"""The Jinja environment. What a template renders is final: nothing reformats it."""

from functools import cache
from itertools import groupby
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame

from sdkgen.support.data import data_folder


class _DirectCode(CodeGenerator):
    """Compiles templates to the Python that one would write by hand. It saves a tenth of a large `generate`.

    The price is generality that our templates do not use: `a.b` is never `a["b"]`, a function is never
    handed the context, nothing is autoescaped, and no template extends another.
    """

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        if node.dyn_args or node.dyn_kwargs or forward_caller:
            super().visit_Call(node, frame, forward_caller=forward_caller)
            return
        self.visit(node.node, frame)
        self.write("(")
        for argument in (*node.args, *node.kwargs):
            self.visit(argument, frame)
            self.write(", ")
        self.write(")")

    def visit_Output(self, node: nodes.Output, frame: Frame) -> None:
        """One `%` format for each run of text and expressions, which Python compiles as an f-string."""
        # What a macro returns may be megabytes, so it is passed on by itself and not copied.
        for is_call, run in groupby(node.nodes, lambda part: isinstance(part, nodes.Call)):
            for parts in zip(run) if is_call else [tuple(run)]:
                self._format(parts, frame)

    def _format(self, parts: tuple[nodes.Expr, ...], frame: Frame) -> None:
        layout = "".join(
            part.data.replace("%", "%%") if isinstance(part, nodes.TemplateData) else "%s" for part in parts
        )
        self.writeline("yield (" if frame.buffer is None else f"{frame.buffer}.append(", parts[0])
        self.write(f"{layout!r} % (")
        for part in parts:
            if not isinstance(part, nodes.TemplateData):
                self.visit(part, frame)
                self.write(", ")
        self.write("))")


class _Environment(jinja2.Environment):
    code_generator_class = _DirectCode


@cache
def _environment() -> jinja2.Environment:
    environment = _Environment(
        loader=jinja2.FileSystemLoader(data_folder("templates")),
        # Jinja notices a changed template, but not a changed compiler: count up when this file changes.
        bytecode_cache=jinja2.FileSystemBytecodeCache(pattern="sdkgen-4-%s.cache"),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.globals.clear()  # they would be copied for each file
    return environment


def render(template: str, **context: Any) -> str:
    return _environment().get_template(template).render(context)


def render_bytes(template: str, **context: Any) -> bytes:
    """Encoded piece by piece: one character beyond Latin-1 would double the size of the joined text."""
    return b"".join(map(str.encode, _environment().get_template(template).generate(context)))
