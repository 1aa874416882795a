"""What the views of one module share."""

from collections.abc import Container, Iterable

from msgspec import Struct

from sdkgen.codegen.markdown import Descriptions
from sdkgen.codegen.names.scopes import Globals
from sdkgen.codegen.names.upstream import snake, title, token_name
from sdkgen.codegen.plan.layout import Layout, ModuleNames, Shape
from sdkgen.codegen.spelling.annotations import KnownClasses, Position, Speller, has_literal_type
from sdkgen.codegen.spelling.docstrings import Prose
from sdkgen.codegen.spelling.imports import Imports, Reference
from sdkgen.codegen.spelling.literals import Literals
from sdkgen.schema.model import Primitive, Properties, Property, ResourceRef, TypeRef
from sdkgen.schema.references import parse_doc_reference
from sdkgen.schema.tokens import PROVIDER_PREFIX

_READER_SUFFIXES = {"boolean": "_bool", "integer": "_int", "number": "_float"}
_NOTHING_HIDDEN = Globals()


class Prelude(Struct, frozen=True):
    """A file's imports."""

    up: str
    dicts_on: bool
    more_typing: list[str]
    warnings_alias: bool
    lines: list[str]


class ModuleContext:
    def __init__(self, layout: Layout, imports: Imports, module: ModuleNames) -> None:
        self.layout = layout
        self.imports = imports
        self.module = module
        self.package = layout.package
        self.dialect = layout.dialect
        self.mended = layout.dialect.mended
        self.literals = Literals(self.mended)
        self.up = "." * (len(module.path) + 1)
        self._descriptions = Descriptions(self.dialect, self.package.python.compatibility == "tfbridge20")
        self.prose = Prose(self._descriptions, self.dialect, self._name_reference)
        self._classes: KnownClasses = {}
        self._spellers: dict[tuple[Shape, Position, bool, bool], Speller] = {}

    def speller(
        self,
        shape: Shape,
        position: Position = Position.CLASS,
        hidden: Container[str] = (),
        late: bool = False,
    ) -> Speller:
        """`late`: where the dialect allows, a bare shape takes Outputs at every level."""
        if position is Position.PARAMETER and not self.dialect.mixed_inputs:
            position = Position.CLASS
        late = late and shape is Shape.BARE and self.dialect.mixed_inputs
        hides_str = self.mended and "str" in hidden
        speller = self._spellers.get((shape, position, hides_str, late))
        if speller is None:
            key = "_builtins.str" if hides_str else "str"
            speller = Speller(
                self.layout, self.imports, self.module, shape, position, key, self._classes, late
            )
            self._spellers[shape, position, hides_str, late] = speller
        return speller

    def globals(self, *hidden: Container[str]) -> Globals:
        return Globals(*hidden) if self.mended else _NOTHING_HIDDEN

    def hidden_late(self, members: Container[str]) -> Container[str]:
        """From Python 3.14 on, a class's members hide names from the annotations above them too."""
        return members if self.dialect.late_annotations else ()

    def prelude(
        self,
        references: Iterable[Reference],
        properties: Iterable[Properties] = (),
        awaitable: bool = False,
        warnings: Container[str] = (),
    ) -> Prelude:
        """`warnings` are the names by which the file's code calls that module."""
        literal = self.dialect.literal_consts and any(
            has_literal_type(prop) for group in properties for prop in group if prop.const is not None
        )
        return Prelude(
            up=self.up,
            dicts_on=self.layout.dicts_on,
            more_typing=["Awaitable"] * awaitable + ["Literal"] * literal,
            warnings_alias="_warnings" in warnings,
            lines=sorted({reference.line for reference in references}),
        )

    def deprecation(self, message: str) -> str:
        return self._descriptions.for_python(message)

    def default(self, prop: Property, setting: str = "") -> str:
        """The expression for a property that was not given, or for a config `setting` and its default."""
        sources = [setting] if setting else []
        if prop.environment:
            reader = "get_env" + self.reader_suffix(prop.type)
            sources.append(f"_utilities.{reader}({', '.join(map(self.literals.string, prop.environment))})")
        if prop.default is not None:
            sources.append(self.literals.scalar(prop.default))
        if self.mended and loses_falsy_value(prop, len(sources)):
            return f"_utilities.first_set({', '.join(sources)})"
        if prop.environment and prop.default is not None:
            sources[-2:] = [f"({sources[-2]} or {sources[-1]})"]
        return " or ".join(sources)

    def reader_suffix(self, type_: TypeRef) -> str:
        """The end of the name of the function that reads a value of this type: `_int`; none for text."""
        if isinstance(type_, Primitive) and not type_.dangling:
            return _READER_SUFFIXES.get(type_.name, "")
        return ""

    def _name_reference(self, target: str, owner: str) -> str:
        """The text for a `{{% ref %}}` in the docs of `owner`."""
        reference = parse_doc_reference(target)
        if reference is None:
            return target
        layout, token = self.layout, reference.token
        package_name = "" if reference.package == self.package.name else reference.package
        package = self.package.externals.get(package_name) if package_name else self.package
        if reference.section == "provider":
            token = PROVIDER_PREFIX + (package_name or self.package.name)
        if reference.property and token == owner and reference.section != "types":
            return snake(reference.property)
        name = token_name(token)
        if reference.section == "functions":
            if not reference.property:
                return snake(name)
            if self.mended:  # upstream names classes that do not exist
                name = snake(name) if reference.group.startswith("inputs") else name + "Result"
            else:
                name = title(snake(name)) + ("Args" if reference.group.startswith("inputs") else "Result")
        elif reference.section == "types":
            name += "" if package and token in package.enums else "Args"
        else:
            if package and (token in package.resources or layout.is_provider(token)):
                name = self.speller(Shape.OUTPUT).resource(ResourceRef(token, package_name))
            if reference.group == "inputProperties":
                name += "InitArgs" if package and token in package.objects else "Args"
        return f"{name}.{snake(reference.property)}" if reference.property else name


def loses_falsy_value(prop: Property, sources: int) -> bool:
    """Whether joining the sources of a value with `or` lets a later one beat an explicit false, 0 or ''."""
    return sources > 2 or (sources == 2 and (prop.default is None or bool(prop.default)))
