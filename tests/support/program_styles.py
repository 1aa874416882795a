"""Writes a statement of `upgrade_programs` in other ways that mean the same, as people's programs do."""

import ast

_ALIAS = "acme"


def restyled(source, random):
    """In up to three styles at once."""
    tree = ast.parse(source)
    for style in sorted(random.sample(_STYLES, random.randrange(4)), key=_STYLES.index):
        style(tree, random)
        tree = ast.parse(ast.unparse(ast.fix_missing_locations(tree)))
    return ast.unparse(tree)


def _dotted(node):
    """The parts of a name of the SDK, after the package's, or None."""
    if isinstance(node, ast.Attribute) and (parts := _dotted(node.value)) is not None:
        return [*parts, node.attr]
    return [] if isinstance(node, ast.Name) and node.id == _ALIAS else None


def _outer_call(tree):
    """The call of a resource or function."""
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call) and _dotted(node.func))
    return next(calls, None)


def _become(node, source):
    new = ast.parse(source, mode="eval").body
    node.__class__, node.__dict__ = new.__class__, new.__dict__


def _put_first(tree, source):
    tree.body[:0] = ast.parse(source).body


def wire_keys(tree, random):
    for node in ast.walk(tree):
        for key in node.keys if isinstance(node, ast.Dict) else ():
            first, *rest = key.value.split("_")
            key.value = key.value if key.value == "some_key" else first + "".join(map(str.title, rest))


def variables(tree, random):
    call = _outer_call(tree)
    for keyword in call.keywords if call else ():
        _put_first(tree, f"the_{keyword.arg} = {ast.unparse(keyword.value)}")
        keyword.value = ast.Name(f"the_{keyword.arg}")


def unpacked(tree, random):
    if (call := _outer_call(tree)) and call.keywords:
        given = [(each.arg, ast.unparse(each.value)) for each in call.keywords]
        spellings = [
            "inputs = {" + ", ".join(f"{key!r}: {value}" for key, value in given) + "}",
            "inputs = dict(" + ", ".join(f"{key}={value}" for key, value in given) + ")",
            "inputs = {}\n" + "\n".join(f"inputs[{key!r}] = {value}" for key, value in given),
        ]
        tree.body[-1:-1] = ast.parse(random.choice(spellings)).body
        call.keywords = [ast.keyword(None, ast.Name("inputs"))]


def helper(tree, random):
    last = ast.Module([tree.body[-1]], [])
    if (call := _outer_call(last)) and len(call.args) == 1:
        callee, call.func = ast.unparse(call.func), ast.Name("make")
        _put_first(tree, f"def make(first, /, **rest):\n    return {callee}(first, **rest)")


def component(tree, random):
    last = ast.Module([tree.body[-1]], [])
    if call := _outer_call(last):
        body = f"class Shelf:\n    def __init__(self):\n        self.part = {ast.unparse(call)}"
        tree.body[-1:-1] = ast.parse(body).body
        _become(call, "Shelf().part")


def container(tree, random):
    last = ast.Module([tree.body[-1]], [])
    if call := _outer_call(last):
        made = random.choice(["[{}]", "{{'only': {}}}.values()", "[{} for _ in range(1)]"])
        loop = ast.parse(f"for each in {made.format(ast.unparse(call))}: pass").body[0]
        _become(call, "each")
        loop.body, tree.body[-1] = last.body, loop


def imports(tree, random):
    lines = {}
    for node in ast.walk(tree):
        parts = _dotted(node)
        if parts and parts[0] != "config" and (len(parts) == 1 or (len(parts) == 2 and parts[0].islower())):
            module, name = ".".join(["pulumi_acme", *parts[:-1]]), parts[-1]
            variable = name if len(parts) == 1 else "_".join(parts)
            lines[f"from {module} import {name}" + f" as {variable}" * (variable != name)] = None
            _become(node, variable)
    _put_first(tree, "\n".join(lines))


_STYLES = [wire_keys, variables, unpacked, helper, component, container, imports]
