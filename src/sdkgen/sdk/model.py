"""An SDK as Python would see it once imported, read from its text and only as far as it is asked about.

    sdk = open_sdk(tree)
    bucket = sdk.resolve("s3.Bucket")             # a Symbol; also by "s3.bucket.Bucket"
    bucket.declaration                            # a Resource of `declarations`
    args = bucket.module.symbol(bucket.declaration.args_class)
    args.place_of("cors_rules")                   # Lines("pulumi_aws/s3/bucket.py", 131, 131)
    args.module.resolve("BucketCorsRuleArgs")     # what a name in one of its annotations means

Dotted names leave out the package's own name, so the root module is "". A name leads to a `Symbol`, to an
`SdkModule`, to an `External`, or to None where Python would raise.

Costs: a lookup in a package reads its `__init__.py`, and the first lines of each file that it imports `*`
from. Only the file that has the name is read whole, and only that name's block is scanned. Everything is
cached, so to go through a whole SDK without keeping it in memory, take modules from `Sdk.uncached`.
"""

from collections.abc import Iterator, KeysView, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, TypeAlias

from sdkgen.distribution.paths import package_folder
from sdkgen.sdk import shape
from sdkgen.sdk.bindings import MODULE_CLASS, Binding, absolute
from sdkgen.sdk.declarations import Enum, ObjectClass, SdkFunction, SdkMember, SdkResource, Unread
from sdkgen.sdk.detect import package_name
from sdkgen.sdk.files import Lines, ModuleFile, Summary
from sdkgen.sdk.handwritten import Class, Def
from sdkgen.sdk.plain_view import PlainView, plain_view
from sdkgen.tree import Tree
from sdkgen.tree.view import TreeView

Declared: TypeAlias = SdkResource | SdkFunction | ObjectClass | Enum | SdkMember | Def | Class
SymbolForm: TypeAlias = Literal["itself", "typed dict", "output form", "awaitable"]
Target: TypeAlias = "Symbol | SdkModule | External"
_Trail: TypeAlias = frozenset[tuple[str, str]]  # the modules and names that a lookup has come through

COMPILED = (".so", ".pyd")
_LONGEST_TRAIL = 60
_NOT_SHIPPED = frozenset({"setup", "noxfile", "docs", "doc", "examples", "benchmarks", "scripts", "tools"})


class External(NamedTuple):
    """Something of another package. Whether it exists is not known."""

    dotted: str  # with that package's name, such as `pulumi_aws.s3.Bucket`


def open_sdk(tree: Tree) -> "Sdk | None":
    """None if the tree holds no Pulumi SDK."""
    folder = package_folder(tree)
    return None if folder is None else Sdk(tree, folder, package_name(tree, folder))


def open_python(tree: Tree) -> "Sdk":
    """Any other Python project. Its `package` is empty, and a module's name starts with its top package's."""
    if shape.INIT_FILE in tree:
        return Sdk(tree, "", "package")
    folder = "src/" if any(path.startswith("src/") and path.endswith(".py") for path in tree) else ""

    def if_shipped(path: str) -> str | None:
        parts = path.removeprefix(folder).partition(".")[0].split("/")
        return path if all(map(str.isidentifier, parts)) and parts[0] not in _NOT_SHIPPED else None

    return Sdk(TreeView(tree, if_shipped), folder, "")


class Sdk:
    """`folder` and `package` are as in `detect.Detected`."""

    def __init__(self, tree: Tree, folder: str, package: str) -> None:
        self.tree, self.folder, self.package = plain_view(tree), folder, package
        self.importing: set[str] = set()  # the modules whose star imports are being followed
        self._modules: dict[str, SdkModule | None] = {}
        self._summaries: dict[str, Summary] = {}

    def __reduce__(self) -> tuple[type["Sdk"], tuple[Tree, str, str]]:
        return Sdk, (self.tree, self.folder, self.package)  # a worker process starts without the caches

    @cached_property
    def paths(self) -> dict[str, str]:
        """Every module's dotted name, with its path in the tree. A package hides a file of its name."""
        files = [path for path in self.tree if path.startswith(self.folder) and path.endswith(".py")]
        files.sort(key=lambda path: path.endswith(shape.INIT_FILE))
        return {self._name_of(path): path for path in files}

    @cached_property
    def top_folders(self) -> set[str]:
        return {name.partition(".")[0] for name in self.paths if "." in name}

    def module(self, name: str) -> "SdkModule | None":
        """What `import` gives for this name, whether or not its package exports it."""
        if name not in self._modules:
            module = self._modules[name] = self.uncached(name)
            if module and name in self._summaries:
                module.restore(self._summaries[name])
        return self._modules[name]

    def uncached(self, name: str) -> "SdkModule | None":
        """As `module`, but what it reads of its own file is freed with it."""
        stem = self.folder + name.replace(".", "/")
        for path in (f"{stem}/{shape.INIT_FILE}", f"{stem}.py") if name else (stem + shape.INIT_FILE,):
            if path in self.tree:
                return SdkModule(self, name, path)
        return None

    def restore(self, summaries: dict[str, Summary]) -> None:
        """Takes what worker processes have found out about these modules."""
        self._summaries = summaries
        for name, module in self._modules.items():
            if module and name in summaries:
                module.restore(summaries[name])

    def public_names(self, name: str) -> list[str]:
        """What `import *` takes from a module."""
        if (summary := self._summaries.get(name)) and summary[0] is not None:
            return summary[0]
        return module.public_names() if (module := self.module(name)) else []

    def resolve(self, dotted: str) -> "Target | None":
        """What a program gets by this name, as an attribute or by an import: `s3.outputs.BucketLogging`."""
        root = self.module("")
        return _follow(root, dotted.split("."), frozenset()) if root and dotted else root

    def may_import(self, dotted: str) -> bool:
        """False if importing this module, or this name from its module, certainly raises."""
        parent, _, name = dotted.rpartition(".")
        if dotted in self.paths or ((module := self.module(parent)) and (module.get(name) or module.is_open)):
            return True
        # A folder needs no `__init__.py` to be imported, and a compiled module may have any name in it.
        folder, *modules = (self.folder + each.replace(".", "/") for each in (f"{dotted}.", dotted, parent))
        compiled = tuple(f"{stem}." for stem in modules)
        return any(
            path.startswith(folder) or (path.endswith(COMPILED) and path.startswith(compiled))
            for path in self.tree
        )

    def real_place(self, path: str, line: int) -> tuple[str, int]:
        """Where a person finds a line. The model has those of the plain layout, whichever the SDK has."""
        return self.tree.real_place(path, line) if isinstance(self.tree, PlainView) else (path, line)

    def relative(self, dotted: str) -> str | None:
        """An absolute name without the package's; None if it is of another package."""
        package, _, rest = dotted.partition(".")
        if not self.package:
            return dotted if dotted in self.paths else None
        return rest if package == self.package else None

    def _name_of(self, path: str) -> str:
        dotted = path.removeprefix(self.folder).removesuffix(".py").replace("/", ".")
        return "" if dotted == shape.INIT else dotted.removesuffix(f".{shape.INIT}")


class SdkModule(ModuleFile):
    """One module, with its names. `ModuleFile` has what its own text says: `declarations`, `blocks`, ..."""

    def __init__(self, sdk: Sdk, name: str, path: str) -> None:
        super().__init__(sdk.tree, path)
        self.sdk, self.name = sdk, name
        self._symbols: dict[str, Symbol] = {}

    def __repr__(self) -> str:
        return f"<SdkModule {self.name!r}>"

    @property
    def package(self) -> str:
        """The dotted name of the package that it is, or is in."""
        return self.name if self.is_package else self.name.rpartition(".")[0]

    @property
    def is_open(self) -> bool:
        """Whether it may have names that cannot be seen, so that finding none proves nothing."""
        stars = [self._imported(found) for found in self.bindings if found.kind == "star" and found.runs]
        return (
            bool(self.syntax_error)
            or "__getattr__" in self._names
            or any(isinstance(star, External) or (star and star.is_unparsed) for star in stars)
        )

    @property
    def names(self) -> KeysView[str]:
        """All that it binds, whether or not an import leads anywhere."""
        return self._names.keys()

    def symbol(self, name: str) -> "Symbol | None":
        """What this file itself defines by this name."""
        found = self._names.get(name)
        return self._symbol(name) if found and found.kind in ("definition", "variable") else None

    def get(self, name: str) -> "Target | None":
        """As `getattr` on the imported module. A submodule counts only if this one imports it."""
        return self._get(name, frozenset())

    def resolve(self, dotted: str) -> "Target | None":
        """What a dotted name means in this module's code, as in an annotation: `outputs.BucketLogging`."""
        return self._resolve(dotted, frozenset())

    @cached_property
    def origins(self) -> dict[str, str]:
        """Each name that `import *` gives, and each setting, with the module that it is taken from.

        That module's name is absolute. This reads only the first lines of other files, so it is the quick
        way to see which exports two versions differ in.
        """
        names, modules = self._names, self._absolute_modules
        return {
            name: modules[names[name].module if name in names else ""]
            for name in (*self.public_names(), *self._settings)
        }

    @cached_property
    def exports(self) -> dict[str, "Target"]:
        """What each name of `origins` leads to, if to anything. Reads the files that they are in."""
        return {name: target for name in self.origins if (target := self.get(name))}

    @property
    def sdk_imports(self) -> Mapping[str, int]:
        """The absolute names that it imports from its own or another SDK, each with its line."""
        return _sdk_imports(self.imports, self.sdk.package, self.package)

    @cached_property
    def broken_imports(self) -> list[Binding]:
        """Its imports of what the SDK does not have. Each makes importing this module raise."""
        imports = (found for found in self.bindings if found.module and found.runs)
        return [found for found in imports if self._target(found, frozenset()) is None]

    @cached_property
    def _names(self) -> dict[str, Binding]:
        """The last binding of each name, which for many is the same star import."""
        self.sdk.importing.add(self.name)
        try:
            return self._bind()
        finally:
            self.sdk.importing.discard(self.name)

    def _bind(self) -> dict[str, Binding]:
        names: dict[str, Binding] = {}
        for found in self.bindings:
            if not found.runs:
                continue
            if found.kind == "del":
                names.pop(found.name, None)
            elif found.kind != "star":
                names[found.name] = found
            elif (source := self.sdk.relative(self._absolute_modules[found.module])) is not None:
                names.update(dict.fromkeys(self.sdk.public_names(source), found))
        return names

    def public_names(self) -> list[str]:
        """What `import *` takes from it."""
        if self.listed is not None:
            return self.listed
        if self.name in self.sdk.importing or len(self.sdk.importing) > _LONGEST_TRAIL:
            return []  # star imports that go round in a circle
        return [name for name in (*self._names, *self._loaded_children) if not name.startswith("_")]

    @cached_property
    def _settings(self) -> dict[str, "Symbol"]:
        """`config` makes the properties of a class its own attributes."""
        swap = self._names.get(MODULE_CLASS)
        imported = swap and self._names.get(swap.attribute)
        owner = self._imported(imported) if imported else None
        if not isinstance(owner, SdkModule):
            return {}
        return {setting.name: owner._symbol(setting.name) for setting in owner.declarations.config}

    @cached_property
    def _loaded_children(self) -> dict[str, None]:
        """Importing a submodule makes it an attribute of its package."""
        prefix, modules = self._absolute("") + ".", self._absolute_modules.values()
        return {
            name.removeprefix(prefix).partition(".")[0]: None for name in modules if name.startswith(prefix)
        }

    @cached_property
    def _absolute_modules(self) -> dict[str, str]:
        """`_absolute` of itself, and of each import that runs."""
        written = (found.module for found in self.bindings if found.module and found.runs)
        return {module: self._absolute(module) for module in ("", *written)}

    def _get(self, name: str, trail: _Trail) -> "Target | None":
        if (self.name, name) in trail or len(trail) > _LONGEST_TRAIL:
            return None
        if name in self._settings:
            return self._settings[name]
        if found := self._names.get(name):
            found = found._replace(attribute=name) if found.kind == "star" else found
            return self._target(found, trail | {(self.name, name)})
        return self._child(name) if name in self._loaded_children else None

    def _resolve(self, dotted: str, trail: _Trail) -> "Target | None":
        first, *rest = dotted.split(".")
        return _follow(self._get(first, trail), rest, trail)

    def _target(self, binding: Binding, trail: _Trail) -> "Target | None":
        if binding.kind == "alias":
            return self._resolve(binding.attribute, trail)
        if not binding.module:
            return self._symbol(binding.name)
        return _follow(self._imported(binding), [binding.attribute] if binding.attribute else [], trail)

    def _imported(self, binding: Binding) -> "SdkModule | External | None":
        dotted = self._absolute(binding.module)
        name = self.sdk.relative(dotted)
        return External(dotted) if name is None else self.sdk.module(name)

    def _absolute(self, module: str) -> str:
        """Of a module as an import here writes it; of this one if `module` is empty."""
        if not module:
            return _joined(self.sdk.package, self.name)
        return absolute(module, _joined(self.sdk.package, self.package))

    def _child(self, name: str) -> "SdkModule | None":
        return self.sdk.module(_joined(self.name, name)) if self.is_package and name else None

    def _symbol(self, name: str) -> "Symbol":
        return self._symbols.get(name) or self._symbols.setdefault(name, Symbol(self, name))


@dataclass(frozen=True)
class Symbol:
    """A class, function, setting or variable, in the module that defines it."""

    module: SdkModule
    name: str  # a method's result class has its resource's before it: `Cluster.GetKubeconfigResult`

    @property
    def dotted(self) -> str:
        """The same whichever way it was reached: `s3.bucket.Bucket`."""
        return _joined(self.module.name, self.name)

    @property
    def declaration(self) -> Declared | None:
        """A setting is a `SdkMember`, hand-written code a `Def` or `Class`, and a variable has none.

        `BucketArgsDict`, `get_bucket_output` and `AwaitableGetBucketResult` have the declaration of the class
        or function that they are another `form` of.
        """
        return self._reading[0]

    @property
    def form(self) -> SymbolForm:
        return self._reading[1]

    @property
    def unread(self) -> list[Unread]:
        """Not empty if its block has lines of no generated shape, so that `declaration` may lack a part."""
        is_handwritten = isinstance(self.declaration, Def | Class)
        return [] if is_handwritten else self.module.declarations_of(self.name.partition(".")[0]).unread

    @property
    def place(self) -> Lines:
        """The whole block: a class with its TypedDict, a function with its `_output` form."""
        return self.module.place_of(*self.name.split("."))

    def place_of(self, *members: str) -> Lines:
        """The line of a property, parameter, enum member or method; with two names, of a method's parameter.

        A resource's inputs are members of its args class. Without such a member, this is `place`.
        """
        return self.module.place_of(*self.name.split("."), *members)

    @cached_property
    def _reading(self) -> tuple[Declared | None, SymbolForm]:
        name, _, inner = self.name.partition(".")
        for spelling, declaration, form in self._candidates(name):
            if spelling == name and inner and isinstance(declaration, SdkResource):
                return next((each for each in declaration.results if each.name == inner), None), "itself"
            if spelling == name:
                return declaration, form
        return self.module.definitions.get(self.name), "itself"

    def _candidates(self, name: str) -> Iterator[tuple[str, Declared, SymbolForm]]:
        block = self.module.declarations_of(name)
        single: list[SdkResource | Enum | SdkMember] = [*block.resources, *block.enums, *block.config]
        for declaration in single:
            yield declaration.name, declaration, "itself"
        for found in block.classes:
            yield found.name, found, "itself"
            yield found.name + shape.DICT_SUFFIX, found, "typed dict"
            yield found.name + shape.LATE_DICT_SUFFIX, found, "typed dict"
        for function in block.functions:
            yield function.name, function, "itself"
            yield function.name + shape.OUTPUT_FORM_SUFFIX, function, "output form"
        for found in self.module.declarations_of(name.removeprefix(shape.AWAITABLE_PREFIX)).classes:
            yield shape.AWAITABLE_PREFIX + found.name, found, "awaitable"


def _follow(target: "Target | None", names: list[str], trail: _Trail) -> "Target | None":
    """Goes from attribute to attribute, and takes a submodule where a package has no such attribute."""
    for position, name in enumerate(names, 1):
        match target:
            case External():
                target = External(f"{target.dotted}.{name}")
            case SdkModule():
                found = target._get(name, trail)
                # In `s3.get_bucket.GetBucketResult`, the function has the name of its own module.
                wants_module = isinstance(found, Symbol) and position < len(names)
                target = (target._child(name) or found) if wants_module or not found else found
            case Symbol(declaration=SdkResource(results=results)) if any(r.name == name for r in results):
                target = target.module._symbol(f"{target.name}.{name}")
            case _:
                return None
    return target


@lru_cache(maxsize=1024)  # the files of a folder have few heads between them
def _sdk_imports(imports: tuple[Binding, ...], sdk_package: str, package: str) -> Mapping[str, int]:
    starts, here = (".", sdk_package or ".", shape.PACKAGE_PREFIX), _joined(sdk_package, package)
    return {
        _joined(absolute(found.module, here), found.attribute): found.line
        for found in imports
        if found.module.startswith(starts)
    }


def _joined(first: str, second: str) -> str:
    return f"{first}.{second}" if first and second else first or second
