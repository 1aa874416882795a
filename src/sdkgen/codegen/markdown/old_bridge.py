"""Works out the Python text of a schema from a bridge older than language spans (v3.116).

That bridge converted Terraform's documentation once for the schema and once for Python, and the two differ
in how they spell the package's own names and in the examples that failed to convert.
"""

import re
from collections.abc import Iterator
from itertools import filterfalse

from msgspec.structs import replace

from sdkgen.codegen.markdown.bridge import CHOOSER_END, CHOOSER_START, has_spans
from sdkgen.codegen.names.upstream import snake
from sdkgen.schema.model import Function, ObjectType, Package, Properties, Resource
from sdkgen.support.patterns import pattern

_SECTION_START = pattern(r"(?m)^(?=###? )")


def with_python_text(package: Package) -> Package:
    """`package` as Python's generator saw it, if an old bridge wrote it, and else unchanged."""
    if package.python.compatibility != "tfbridge20" or any(map(has_spans, _descriptions(package))):
        return package
    if not any(CHOOSER_START in text for text in _descriptions(package)):
        return package
    rewriter = _Rewriter(package.name)
    return replace(
        package,
        resources={token: rewriter.resource(each) for token, each in package.resources.items()},
        functions={token: rewriter.function(each) for token, each in package.functions.items()},
        objects={token: rewriter.object_type(each) for token, each in package.objects.items()},
    )


def _descriptions(package: Package) -> Iterator[str]:
    for resource in package.resources.values():
        yield resource.description
        yield from (prop.description for prop in resource.inputs + resource.outputs)
    for function in package.functions.values():
        yield function.description
        yield from (prop.description for prop in function.inputs)
    for object_type in package.objects.values():
        yield from (prop.description for prop in object_type.properties)


class _Rewriter:
    def __init__(self, package_name: str) -> None:
        self._prefix = f"{package_name}."
        self._name = re.compile(rf"(?<![\w./-]){re.escape(self._prefix)}((?:[a-z0-9]+\.)?(get)?[A-Z]\w*)")

    def resource(self, resource: Resource) -> Resource:
        return replace(
            resource,
            description=self._page(resource.description),
            inputs=self._properties(resource.inputs),
            outputs=self._properties(resource.outputs),
            state_inputs=self._properties(resource.state_inputs),
        )

    def function(self, function: Function) -> Function:
        result = function.result
        return replace(
            function,
            description=self._page(function.description),
            inputs=self._properties(function.inputs),
            result=self.object_type(result) if isinstance(result, ObjectType) else result,
        )

    def object_type(self, object_type: ObjectType) -> ObjectType:
        return replace(object_type, properties=self._properties(object_type.properties))

    def _properties(self, properties: Properties) -> Properties:
        return tuple(
            replace(prop, description=self._respelled(prop.description))
            if self._prefix in prop.description
            else prop
            for prop in properties
        )

    def _page(self, text: str) -> str:
        """An example without a Python version goes, and takes its section along."""
        sections: list[list[str]] = [[]]
        for index, piece in enumerate(text.split(CHOOSER_START)):
            examples, closed, prose = piece.rpartition(CHOOSER_END)
            rest_of_section, *later = _SECTION_START.split(prose)
            sections[-1] += (CHOOSER_START if index else "", examples, closed, rest_of_section)
            sections += ([section] for section in later)
        return self._respelled("".join(filterfalse(_lacks_python, map("".join, sections))))

    def _respelled(self, text: str) -> str:
        """`acme.brew.Tank` becomes `brew.Tank`, and `acme.brew.getTank` `brew_get_tank`, outside fences."""
        parts = text.split("```")
        parts[::2] = (self._name.sub(_python_name, prose) for prose in parts[::2])
        return "```".join(parts)


def _python_name(name: re.Match[str]) -> str:
    return "_".join(map(snake, name[1].split("."))) if name[2] else name[1]


def _lacks_python(section: str) -> bool:
    return any("```python" not in chooser for chooser in section.split(CHOOSER_START)[1:])
