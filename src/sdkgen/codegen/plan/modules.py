"""Sorts a package's definitions into Python modules."""

from collections.abc import Iterable, Iterator

from sdkgen.codegen.names import scopes
from sdkgen.codegen.names.upstream import KEYWORDS, default_package_name, snake
from sdkgen.codegen.plan.usage import Usage, all_resources
from sdkgen.dialects import Dialect
from sdkgen.schema.model import EnumType, Function, ObjectType, Package, Resource
from sdkgen.schema.tokens import schema_module
from sdkgen.support.errors import Problem, SdkgenError

ModulePath = tuple[str, ...]
CONFIG: ModulePath = ("config",)


def is_root(module: str, dialect: Dialect) -> bool:
    """Whether a schema's module is the top of the package, whatever override it has."""
    return module in ("", "index") or (not dialect.exact_index_module and module.startswith("index"))


class Locator:
    """Where one package, this or another, keeps the definition of each token."""

    def __init__(self, package: Package, dialect: Dialect) -> None:
        self._package = package
        self._dialect = dialect
        self._by_token: dict[str, ModulePath] = {}
        self._by_schema_module: dict[str, ModulePath] = {}
        self.default_name = self.name_in_this_namespace(package.name)
        self.import_name = package.python.package_name or self.default_name
        self.compat = package.python.compatibility in ("tfbridge20", "kubernetes20")
        self.kubernetes = package.python.compatibility == "kubernetes20"

    def name_in_this_namespace(self, name: str) -> str:
        return default_package_name(name, self._package.namespace if self._dialect.namespaces else "")

    def module_of(self, token: str) -> ModulePath:
        path = self._by_token.get(token)
        if path is None:
            name = schema_module(token, self._package.module_format)
            if not self._dialect.providers_module and token.split(":")[1] == "providers":
                name = ""
            path = self._by_schema_module.get(name)
            if path is None:
                path = self._by_schema_module[name] = self._python_module(name)
            self._by_token[token] = path
        return path

    def _python_module(self, name: str) -> ModulePath:
        if is_root(name, self._dialect):
            name = ""
        override = self._package.python.module_overrides.get(name)
        parts = map(snake, name.lower().split("/")) if override is None else override.split("/")
        path = tuple(filter(None, parts))
        if self._dialect.mended:
            return tuple(map(_importable, path))
        if not all(part.isidentifier() and part not in KEYWORDS for part in path):
            message = f"the Python module {'/'.join(path)!r} cannot be imported"
            raise SdkgenError(
                Problem(message, self._package.origin, "leave out --dialect, and it is renamed")
            )
        return path

    def move(self, old: ModulePath, new: ModulePath) -> None:
        for table in (self._by_token, self._by_schema_module):
            for key, path in table.items():
                if path[: len(old)] == old:
                    table[key] = new + path[len(old) :]


def _importable(part: str) -> str:
    part = scopes.identifier(part)
    return part + "_" if part in scopes.MODULE_FILES and part != "pulumi" else part


class Module:
    def __init__(self, path: ModulePath) -> None:
        self.path = path
        self.children: dict[str, Module] = {}
        self.resources: list[Resource] = []  # without overlays, as are the next two
        self.functions: list[Function] = []
        self.enums: list[EnumType] = []
        self.objects: list[ObjectType] = []  # those in use, overlays among them
        self.overlay_files: list[str] = []
        self.has_config = False
        self.exists = not path  # an empty module gets no files

    @property
    def submodules(self) -> list[str]:
        return sorted(name for name, child in self.children.items() if child.exists)

    def walk(self) -> Iterator["Module"]:
        pending = [self]
        while pending:
            module = pending.pop()
            yield module
            pending += module.children.values()


def sort_into_modules(
    package: Package, locator: Locator, usage: Usage, overlay_paths: Iterable[str], mended: bool
) -> dict[ModulePath, Module]:
    modules: dict[ModulePath, Module] = {(): Module(())}

    def module_at(path: ModulePath, exists: bool = True) -> Module:
        module = modules.get(path)
        if module is None or (exists and not module.exists):
            module = modules[()]
            for depth, part in enumerate(path, start=1):
                module = modules[path[:depth]] = module.children.setdefault(part, Module(path[:depth]))
                module.exists |= exists
        return module

    module_of = locator.module_of
    for resource in all_resources(package):
        module = module_at(() if resource is package.provider else module_of(resource.token))
        if not resource.overlay:
            module.resources.append(resource)
        for _, method in resource.methods:
            module_at(module_of(method.token), exists=False)
    for token, function in package.functions.items():
        module = module_at(module_of(token))
        if not function.overlay:
            module.functions.append(function)
    for token, enum in package.enums.items():
        if not enum.overlay:
            module_at(module_of(token)).enums.append(enum)
    used = usage.wrapped | usage.bare | usage.outputs
    for token, type_ in package.objects.items():
        if token in used:
            module_at(module_of(token)).objects.append(type_)
        else:
            module_at(module_of(token), exists=False)
    if package.config and not locator.kubernetes:
        module_at(CONFIG).has_config = True
    for overlay in sorted(overlay_paths):
        *folders, file = overlay.split("/")
        module_at(tuple(folders), exists=file.endswith(".py")).overlay_files.append(file)

    if mended and _move_a_hiding_module(modules.values(), locator, usage):
        return sort_into_modules(package, locator, usage, overlay_paths, mended)
    return modules


def _move_a_hiding_module(modules: Iterable[Module], locator: Locator, usage: Usage) -> bool:
    """A folder would hide the generated file of the same name beside it. False if there is none."""
    for module in modules:
        files = ["outputs"] * any(type_.token in usage.outputs for type_ in module.objects)
        for name in files + ["vars"] * module.has_config:
            if name not in module.submodules:
                continue
            if any(child.overlay_files for child in module.children[name].walk()):
                message = f"the overlay folder {'/'.join((*module.path, name))!r} would hide {name}.py"
                raise SdkgenError(Problem(message, hint="rename the folder"))
            locator.move((*module.path, name), (*module.path, scopes.Scope(module.children).take(name)))
            return True
    return False
