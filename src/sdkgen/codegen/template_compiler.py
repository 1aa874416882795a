"""Translates Jinja templates to Python functions that run without Jinja.

Importing Jinja takes a sixth of a small `generate`, and its runtime a twentieth of a large one. Only the part
of the language that our templates use is translated, and any other is an error. `a.b` is never `a["b"]`.
"""

from collections import ChainMap
from collections.abc import Iterable, Mapping
from itertools import groupby

import jinja2
from jinja2 import meta, nodes

ENVIRONMENT = jinja2.Environment(
    undefined=jinja2.StrictUndefined, trim_blocks=True, keep_trailing_newline=True
)

Names = ChainMap[str, str]  # a template's variables, and what Python calls them


def compile_templates(sources: Mapping[str, str]) -> str:
    """A module whose `TEMPLATES` maps each name to a function of `write` and the template's variables."""
    return _Translator({name: ENVIRONMENT.parse(text, name) for name, text in sources.items()}).module()


class _Translator:
    def __init__(self, templates: dict[str, nodes.Template]) -> None:
        self._templates = templates
        self._macros: dict[str, nodes.Macro] = {}
        for macro in (macro for tree in templates.values() for macro in tree.find_all(nodes.Macro)):
            if self._macros.setdefault(macro.name, macro) is not macro:
                raise ValueError(f"two macros are named {macro.name!r}")

    def module(self) -> str:
        lines = ["TEMPLATES = {}"]
        for macro in self._macros.values():
            parameters = ", ".join(["write", *(argument.name for argument in macro.args)])
            lines += _block(f"def {macro.name}({parameters})", self._statements(macro.body, Names()))
        for name, tree in self._templates.items():
            parameters = ", ".join(["write", *sorted(self._variables(tree)), "**unused"])
            lines += _block(f"def template({parameters})", self._statements(tree.body, Names()))
            lines.append(f"TEMPLATES[{name!r}] = template")
        return "\n".join(lines)

    def _variables(self, tree: nodes.Template) -> set[str]:
        included = (self._templates[node.template.as_const()] for node in tree.find_all(nodes.Include))
        return meta.find_undeclared_variables(tree).union(*map(self._variables, included))

    def _statements(self, body: Iterable[nodes.Node], names: Names) -> list[str]:
        return [line for node in body for line in self._statement(node, names)]

    def _statement(self, node: nodes.Node, names: Names) -> list[str]:
        match node:
            case nodes.Output():
                return self._output(node.nodes, names)
            case nodes.If():
                lines = []
                for branch in (node, *node.elif_):
                    test = f"{'if' if branch is node else 'elif'} {_expression(branch.test, names)}"
                    lines += _block(test, self._statements(branch.body, names))
                return lines + _block("else", self._statements(node.else_, names))
            case nodes.For(test=None, recursive=False):
                return self._loop(node, names)
            case nodes.Assign():
                value = _expression(node.node, names)
                return [f"{_expression(node.target, names)} = {value}"]
            case nodes.AssignBlock(filter=None):
                target = _expression(node.target, names)
                body = self._statements(node.body, names.new_child())
                collect = _block("def captured(write)", body)
                return [*collect, "pieces = []", "captured(pieces.append)", f"{target} = ''.join(pieces)"]
            case nodes.Include():
                return self._statements(self._templates[node.template.as_const()].body, names.new_child())
            case nodes.Macro(defaults=[]) | nodes.FromImport():
                return []  # every macro is a function of the module
        raise _unsupported(node)

    def _loop(self, node: nodes.For, names: Names) -> list[str]:
        inner = names.new_child()
        items, count = f"items_{len(inner.maps)}", f"count_{len(inner.maps)}"
        inner["loop.last"] = last = f"({count} == len({items}))"
        start, target = f"{items} = {_expression(node.iter, names)}", _expression(node.target, inner)
        body = self._statements(node.body, inner)
        is_counted = any(last in line for line in body)
        head = f"for {count}, {target} in enumerate({items}, 1)" if is_counted else f"for {target} in {items}"
        otherwise = _block(f"if not {items}", self._statements(node.else_, names)) if node.else_ else []
        return [start, *_block(head, body), *otherwise]

    def _output(self, parts: list[nodes.Expr], names: Names) -> list[str]:
        """One `%` format for each run of text and values, which Python compiles as an f-string."""
        lines = []
        for macro, run in groupby(parts, self._macro_call):
            if macro:
                arguments = ", ".join(["write", *(_expression(argument, names) for argument in macro.args)])
                lines += [f"{_expression(macro.node, names)}({arguments})" for _ in run]
                continue
            layout, values = "", ""
            for part in run:
                is_text = isinstance(part, nodes.TemplateData)
                layout += part.as_const().replace("%", "%%") if is_text else "%s"
                values += "" if is_text else f"{_expression(part, names)}, "
            lines.append(f"write({layout!r} % ({values}))")
        return lines

    def _macro_call(self, node: nodes.Expr) -> nodes.Call | None:
        match node:
            case nodes.Call(node=nodes.Name(name=name), kwargs=[], dyn_args=None, dyn_kwargs=None):
                return node if name in self._macros else None
        return None


def _expression(node: nodes.Node, names: Names) -> str:
    def each(children: Iterable[nodes.Node]) -> str:
        return "".join(f"{_expression(child, names)}, " for child in children)

    match node:
        case nodes.Const():
            return repr(node.value)
        case nodes.Name(ctx="store"):
            # What a loop sets does not outlive it, as it would in Python.
            return names.maps[0].setdefault(node.name, f"{node.name}_{len(names.maps)}")
        case nodes.Name():
            return names.get(node.name, node.name)
        case nodes.Getattr(node=nodes.Name(name="loop"), attr="last"):
            return names["loop.last"]
        case nodes.Getattr():
            return f"{_expression(node.node, names)}.{node.attr}"
        case nodes.Getitem(arg=nodes.Slice(start=nodes.Const(value=start), stop=None, step=None)):
            return f"{_expression(node.node, names)}[{start}:]"
        case nodes.Getitem():
            return f"{_expression(node.node, names)}[{_expression(node.arg, names)}]"
        case nodes.Call(kwargs=[], dyn_args=None, dyn_kwargs=None):
            return f"{_expression(node.node, names)}({each(node.args)})"
        case nodes.Tuple():
            return f"({each(node.items)})"
        case nodes.Concat():
            return f"({'%s' * len(node.nodes)!r} % ({each(node.nodes)}))"
        case nodes.And() | nodes.Or():
            return f"({_expression(node.left, names)} {node.operator} {_expression(node.right, names)})"
        case nodes.Not():
            return f"(not {_expression(node.node, names)})"
        case nodes.CondExpr(expr2=nodes.Expr() as otherwise):
            chosen, test = _expression(node.expr1, names), _expression(node.test, names)
            return f"({chosen} if {test} else {_expression(otherwise, names)})"
    raise _unsupported(node)


def _block(head: str, body: list[str]) -> list[str]:
    return [f"{head}:", *(f"    {line}" for line in body or ["pass"])]


def _unsupported(node: nodes.Node) -> Exception:
    return NotImplementedError(
        f"line {node.lineno} of a template: this {type(node).__name__} is not translated"
    )
