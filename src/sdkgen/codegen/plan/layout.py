"""The names of an SDK's files, classes and functions."""

from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from enum import Enum
from functools import cached_property, partial

from msgspec import Struct

from sdkgen.codegen.names import scopes
from sdkgen.codegen.names.scopes import Scope, identifier, unmangled
from sdkgen.codegen.names.upstream import snake, token_name, unreserved
from sdkgen.codegen.plan.conversions import Conversions
from sdkgen.codegen.plan.modules import Locator, Module, ModulePath, sort_into_modules
from sdkgen.codegen.plan.prepare import prepare
from sdkgen.codegen.plan.replacements import Replacements
from sdkgen.codegen.plan.usage import Usage
from sdkgen.dialects import Dialect
from sdkgen.schema.bind import bind
from sdkgen.schema.limits import MAX_NAMESAKES
from sdkgen.schema.model import EnumType, Function, ObjectRef, ObjectType, Package, Resource
from sdkgen.schema.tokens import PROVIDER_PREFIX
from sdkgen.support.errors import InvalidSchemaError, Problem, SdkgenError


class Shape(Enum):
    WRAPPED = "takes Outputs"
    BARE = "takes plain values"
    OUTPUT = "is read"

    __hash__ = object.__hash__  # Enum's own is written in Python, and these are keys in hot loops


class ResourceNames(Struct, frozen=True):
    resource: str
    args: str
    state: str


class FunctionNames(Struct, frozen=True):
    plain: str
    output: str
    file: str


class Layout:
    def __init__(self, package: Package, dialect: Dialect, overlay_paths: Iterable[str] = ()) -> None:
        self.package = package
        self.dialect = dialect
        self.locator = Locator(package, dialect)
        self.external = {name: Locator(other, dialect) for name, other in package.externals.items()}
        self._external_layouts: dict[str, Layout | None] = {}
        self._conversions: dict[Shape, Conversions] = {}
        self.usage = Usage(package, dialect.mended)
        self.replacements = Replacements(package)
        self.dicts_on = package.python.input_types != "classes"
        self.keywords_take_dicts = self.dicts_on and (dialect.dicts_by_default or package.python.present)
        modules = sort_into_modules(package, self.locator, self.usage, list(overlay_paths), dialect.mended)
        self.modules = {path: ModuleNames(self, module) for path, module in modules.items()}

    def of_external(self, name: str) -> "Layout | None":
        """Another package's layout, which says what classes its SDK has. None if that cannot be known."""
        if name not in self._external_layouts:
            other, layout = self.package.externals[name], None
            if other.document and self.dialect.mended:
                with suppress(InvalidSchemaError):  # such as for want of the packages that it refers to
                    whole, _ = bind(other.document, other.origin, version=other.version or "0.0.0")
                    layout = Layout(prepare(whole, self.dialect), self.dialect)
            self._external_layouts[name] = layout
        return self._external_layouts[name]

    def conversions(self, shape: Shape) -> Conversions:
        """For inputs that name the classes of this shape."""
        if shape not in self._conversions:
            self._conversions[shape] = Conversions(self.package, self.usage, partial(self._has_class, shape))
        return self._conversions[shape]

    def _has_class(self, shape: Shape, named: ObjectRef) -> bool:
        if not named.package:
            return not self.package.objects[named.token].overlay
        theirs = self.of_external(named.package)
        return not theirs or bool(theirs.home(named.token).classes.of_object(named.token, shape))

    def home(self, token: str) -> "ModuleNames":
        return self.modules[() if self.is_provider(token) else self.locator.module_of(token)]

    @staticmethod
    def is_provider(token: str) -> bool:
        return token.startswith(PROVIDER_PREFIX)

    def is_custom(self, resource: Resource) -> bool:
        return not resource.component and resource is not self.package.provider

    def class_stem(self, token: str) -> str:
        name = token_name(token)
        return unmangled(identifier(name)) if self.dialect.mended else name

    def resource_class(self, token: str) -> str:
        return "Provider" if self.is_provider(token) else unreserved(self.class_stem(token))

    def upstream_file(self, token: str) -> str:
        """A resource's file, before any collision is resolved."""
        if self.is_provider(token):
            return "provider"
        return token_name(token) if self.locator.kubernetes else snake(token_name(token))

    def object_class(self, token: str, shape: Shape, package: str = "") -> str:
        """The name that the rules give, before any collision is resolved."""
        name = self.class_stem(token)
        compat = (self.external[package] if package else self.locator).compat
        if shape is Shape.OUTPUT:
            return name + "Result" if compat and not package and token in self.usage.in_functions else name
        return name + "Args" if compat or shape is Shape.WRAPPED else unreserved(name)


class ModuleNames:
    """One module's namespace. Classes are named on first use, by whichever process renders them."""

    def __init__(self, layout: Layout, module: Module) -> None:
        self._layout = layout
        self._mended = layout.dialect.mended
        self.module = module
        self.path: ModulePath = module.path
        usage = layout.usage
        own = [type_ for type_ in module.objects if not type_.overlay]
        self.output_types = [type_ for type_ in own if type_.token in usage.outputs]
        self.input_types = [
            type_ for type_ in own if type_.token in usage.wrapped or type_.token in usage.bare
        ]
        self.functions: dict[str, FunctionNames] = {}
        self.resource_files: dict[str, str] = {}
        _refuse_many_namesakes(layout, [*module.objects, *module.enums])
        _refuse_many_namesakes(layout, module.resources)
        _refuse_many_namesakes(layout, module.functions)
        self._name_files()

    def _name_files(self) -> None:
        """Files, functions and submodules are all attributes of the module, so they share a scope."""
        module, layout = self.module, self._layout
        reserved = {*scopes.MODULE_FILES, *module.submodules}
        reserved |= {"typing"} if module.submodules else set()
        reserved |= {"outputs"} if self.output_types else set()
        reserved |= {"vars"} if module.has_config else set()
        scope = Scope(reserved, key=str.casefold)  # some disks ignore case

        def file_for(name: str) -> str:
            return name + "_" if layout.dialect.child_module_suffix and name in module.children else name

        def name_resource_file(resource: Resource) -> None:
            name = file_for(layout.upstream_file(resource.token))
            if self._mended:
                name = scope.take(identifier(name), avoid=module.children)
            self.resource_files[resource.token] = name

        if layout.package.provider and not module.path:
            name_resource_file(layout.package.provider)
        plain = [snake(token_name(function.token)) for function in module.functions]
        if self._mended:
            wanted = [scopes.parameter_name(token_name(function.token)) for function in module.functions]
            plain = scope.take_all(wanted)
        for function, name in zip(module.functions, plain, strict=True):
            output, file = name + "_output", file_for(name)
            if self._mended:
                output = scope.take(output) if function.result else output
                file = file if file == name else scope.take(file)
            self.functions[function.token] = FunctionNames(name, output, file)
        for resource in module.resources:
            if resource.token not in self.resource_files:
                name_resource_file(resource)

    @cached_property
    def function_names(self) -> frozenset[str]:
        return frozenset(name for names in self.functions.values() for name in (names.plain, names.output))

    @cached_property
    def resource_classes(self) -> dict[str, str]:
        tokens = [resource.token for resource in self.module.resources]
        names: Sequence[str] = [self._layout.resource_class(token) for token in tokens]
        if self._mended:
            taken = {*self.function_names, *self.module.submodules, *scopes.MODULE_FILES}
            names = scopes.give_out(names, scopes.RESOURCE_CLASSES | taken, numbers=False)
        return dict(zip(tokens, names, strict=True))

    @cached_property
    def input_shapes(self) -> list[tuple[ObjectType, Shape]]:
        """The classes of `_inputs.py`, in order."""
        usage = self._layout.usage
        merged = self._mended and self._layout.locator.compat  # both shapes have one name there
        shapes = []
        for type_ in self.input_types:
            wrapped = type_.token in usage.wrapped
            if type_.token in usage.bare and not (merged and wrapped):
                shapes.append((type_, Shape.BARE))
            if wrapped:
                shapes.append((type_, Shape.WRAPPED))
        if not self._layout.dialect.token_order:
            shapes.sort(key=lambda pair: pair[0].token + "\u2022" * (pair[1] is Shape.WRAPPED))
        return shapes

    @cached_property
    def classes(self) -> "ClassNames":
        return ClassNames(self._layout, self)


class ClassNames:
    """The classes of one module. All but those of `outputs.py` are exported into one namespace."""

    def __init__(self, layout: Layout, names: ModuleNames) -> None:
        self._mended = layout.dialect.mended
        module = names.module
        resource_classes = names.resource_classes.values()
        self.scope = Scope(
            [*names.function_names, *module.submodules, *scopes.MODULE_FILES, *resource_classes]
        )
        # Upstream's spelling of a class that would hide an import is exported beside the safe one.
        self.input_aliases: dict[str, str] = {}
        self.enum_aliases: dict[str, str] = {}
        self.output_aliases: dict[str, str] = {}

        self.inputs: dict[tuple[str, Shape], str] = {}
        self.dicts: dict[str, str] = {}  # by the name of the class
        for type_, shape in names.input_shapes:
            name = self._take(layout.object_class(type_.token, shape), aliases=self.input_aliases)
            self.inputs[type_.token, shape] = name
        # In compat one class serves both shapes.
        self._merged = (
            {token: name for (token, _), name in self.inputs.items()} if layout.locator.compat else {}
        )
        if layout.dicts_on:
            self.dicts = {name: self._take(name + "Dict") for name in self.inputs.values()}
        input_names = set(self.inputs.values())
        self.resources = {
            token: ResourceNames(
                resource=name,
                args=self._take(name + ("InitArgs" if name + "Args" in input_names else "Args")),
                state=self._take(unmangled(f"_{name}State") if self._mended else f"_{name}State"),
            )
            for token, name in names.resource_classes.items()
        }
        self.results = {
            function.token: self._result_classes(layout, function, function.result)
            for function in module.functions
            if isinstance(function.result, ObjectType)
        }
        self.enums = {
            enum.token: self._take(layout.class_stem(enum.token), aliases=self.enum_aliases)
            for enum in module.enums
        }
        self.outputs = self._output_classes(layout, names.output_types)
        # An `_output` form takes Outputs at any depth. Where no wrapped class has a TypedDict for that,
        # the bare class gets a second one.
        self.late_dicts = {
            token: self._take(name + "InputDict")
            for (token, _), name in self.inputs.items()
            if layout.dicts_on and layout.dialect.mixed_inputs and (token, Shape.WRAPPED) not in self.inputs
        }

    def of_object(self, token: str, shape: Shape) -> str | None:
        if shape is Shape.OUTPUT:
            return self.outputs.get(token)
        return self.inputs.get((token, shape)) or self._merged.get(token)

    def _take(self, name: str, aliases: dict[str, str] | None = None) -> str:
        if not self._mended:
            return name
        taken = self.scope.take(name, avoid=scopes.CLASSES)
        if (
            aliases is not None
            and name in scopes.CLASSES
            and name not in scopes.ALWAYS
            and self.scope.claim(name)
        ):
            aliases[name] = taken
        return taken

    def _result_classes(self, layout: Layout, function: Function, result: ObjectType) -> tuple[str, str]:
        name = unreserved(layout.class_stem(result.token)) if result.token else ""
        name = self._take(name or layout.class_stem(function.token) + "Result")
        return name, self._take("Awaitable" + name)

    def _output_classes(self, layout: Layout, types: list[ObjectType]) -> dict[str, str]:
        wanted = [layout.object_class(type_.token, Shape.OUTPUT) for type_ in types]
        given = wanted
        if self._mended:
            # `outputs.py` imports the module's enums, and would hide one of the same name.
            reserved = scopes.CLASSES | scopes.MODULE_FILES | {*self.enums.values()}
            given = list(scopes.give_out(wanted, reserved, numbers=False))
            for name, safe in zip(wanted, given, strict=True):
                if name != safe and name in scopes.CLASSES and name not in scopes.RESOURCE_CLASSES:
                    self.output_aliases.setdefault(name, safe)
        return dict(zip((type_.token for type_ in types), given, strict=True))


def _refuse_many_namesakes(
    layout: Layout, definitions: Sequence[ObjectType | EnumType | Resource | Function]
) -> None:
    if len(definitions) > MAX_NAMESAKES and layout.dialect.mended:
        tokens = [definition.token for definition in definitions]
        letters = {token: layout.class_stem(token).replace("_", "").lower() for token in tokens}
        name, count = Counter(letters.values()).most_common(1)[0]
        if count > MAX_NAMESAKES:
            first = next(token for token in tokens if letters[token] == name)
            message = (
                f"{count:,} definitions in one module are named like {first!r}; the limit is {MAX_NAMESAKES}"
            )
            raise SdkgenError(Problem(message, layout.package.origin, "give them names of their own"))
