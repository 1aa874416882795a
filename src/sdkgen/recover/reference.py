"""An SDK as the schema of a package that another refers to. Only the classes that are asked for get read."""

from collections.abc import Callable, Iterator, Mapping
from itertools import islice

from sdkgen.codegen.names.upstream import token_name
from sdkgen.dialects import dialect_for
from sdkgen.recover.definitions import Definitions
from sdkgen.recover.externals import Externals
from sdkgen.recover.header import identity, package_name
from sdkgen.recover.inventory import loosely
from sdkgen.recover.object_types import JoinedType
from sdkgen.recover.properties import PropertySpecs
from sdkgen.recover.texts import Texts
from sdkgen.recover.tokens import Tokens, python_folder
from sdkgen.recover.type_specs import ANY, ClassShape, Spec, local_reference
from sdkgen.schema.tokens import schema_module
from sdkgen.sdk.declarations import Declarations, ObjectClass
from sdkgen.sdk.detect import Detected
from sdkgen.sdk.model import Sdk, SdkModule
from sdkgen.sdk.shape import ARGS_SUFFIX, ENUMS, INPUTS, OUTPUTS, PROVIDER, RESULT_SUFFIX
from sdkgen.sdk.signs import has_typed_dicts
from sdkgen.sdk.type_names import locate
from sdkgen.tree import Tree

# Takes the bridge's `ec2/vpc`, and also the `ec2` that `extract` guesses when it has no `--ref`.
_TOLERANT_BRIDGED_FORMAT = "^(.*?)(?:/[^/]*)?$"
_SAMPLED_FUNCTIONS = 3
# Where a type's classes are and how their names end, the one that says most about the type first.
_CLASSES = ((ENUMS, ""), (INPUTS, ARGS_SUFFIX), (INPUTS, ""), (OUTPUTS, ""), (OUTPUTS, RESULT_SUFFIX))


def as_reference(tree: Tree, detected: Detected) -> Spec:
    return _ReferencedSdk(tree, detected).document()


class _Section(Mapping[str, Spec]):
    """Python does not record most tokens, so any token that leads to a class's module and name finds it."""

    def __init__(
        self,
        sdk: "_ReferencedSdk",
        token_of: Callable[[str, str], str | None],
        spec: Callable[[str, str], Spec],
    ) -> None:
        self._sdk, self.token_of, self._spec = sdk, token_of, spec

    def __getitem__(self, token: str) -> Spec:
        place = (self._sdk.folder_of(token), token_name(token)) if token.count(":") == 2 else None
        if not place or not self.token_of(*place):
            raise KeyError(token)
        return self._spec(*place)

    def __iter__(self) -> Iterator[str]:
        return iter(())  # listing them would read the whole SDK

    def __len__(self) -> int:
        return 0


class _ReferencedSdk:
    def __init__(self, tree: Tree, detected: Detected) -> None:
        self._sdk, self._detected = Sdk(tree, detected.folder, detected.package), detected
        self._name = package_name(detected)
        root = self._declarations("")
        self._top_folders = frozenset(root.children)
        self._resources = {(entry.folder, entry.name): entry.token for entry in root.registrations}
        recorded = [(folder, token) for (folder, _), token in self._resources.items()]
        self._tokens = Tokens(
            self._name, recorded or list(islice(self._function_tokens(), _SAMPLED_FUNCTIONS)), dialect_for()
        )
        for (folder, name), token in self._resources.items():
            self._tokens.accept(token, folder, name)
        self._overrides = self._tokens.overrides
        self._format = _TOLERANT_BRIDGED_FORMAT if self._tokens.bridged else self._tokens.module_format
        self._externals = Externals(None, detected.distribution.requirements, set())
        texts = Texts(dialect_for(detected.dialects[0]), self._tokens.bridged)
        self._definitions = Definitions(PropertySpecs(self._reference, texts), texts, trust_outputs=False)

    def document(self) -> Spec:
        document, python = identity(self._name, self._detected)
        python["moduleNameOverrides"] = self._overrides
        # An SDK does not show whether its schema asked for TypedDicts or got them by default.
        provider = self._module("", PROVIDER)
        has_dicts = provider and has_typed_dicts(provider.source)
        python["inputTypes"] = "classes-and-dicts" if has_dicts else "classes"
        if self._tokens.bridged:
            python["compatibility"] = "tfbridge20"
        elif any(self._module(folder, name) for folder, name in self._resources):
            python["compatibility"] = "kubernetes20"
        return document | {
            "meta": {"moduleFormat": self._format},
            "language": {"python": python},
            "types": _Section(self, self._type_token, self._type),
            "resources": _Section(self, lambda *place: self._resources.get(place), lambda *_: {}),
            "functions": _Section(self, self._function_token, lambda *_: {}),
        }

    def folder_of(self, token: str) -> str:
        module = schema_module(token, self._format)
        return self._overrides.get(module) or python_folder(module)

    def _module(self, folder: str, stem: str = "") -> SdkModule | None:
        return self._sdk.module(f"{folder}/{stem}".strip("/").replace("/", "."))

    def _declarations(self, folder: str, stem: str = "") -> Declarations:
        module = self._module(folder, stem)
        return module.declarations if module else Declarations()

    def _function_tokens(self) -> Iterator[tuple[str, str]]:
        for stem in self._declarations("").exports:
            yield from (("", found.token) for found in self._declarations("", stem).functions)

    def _function_token(self, folder: str, name: str) -> str | None:
        exports = self._declarations(folder).exports
        return self._tokens.make_up(folder, name) if loosely(name) in map(loosely, exports) else None

    def _class(self, folder: str, name: str) -> tuple[SdkModule, str] | None:
        """The class that says most about a type. A file is read only if those before it lack the type."""
        for stem, suffix in _CLASSES if name else ():
            if (module := self._module(folder, stem)) and module.has_block(name + suffix):
                return module, name + suffix
        return None

    def _type_token(self, folder: str, name: str) -> str | None:
        return self._tokens.make_up(folder, name) if self._class(folder, name) else None

    def _type(self, folder: str, name: str) -> Spec:
        place = self._class(folder, name)
        module = SdkModule.declarations_of(*place) if place else Declarations()
        if module.enums:
            return self._definitions.enum(module.enums[0])
        found = module.classes[0] if module.classes else ObjectClass(name, "output")
        type_ = JoinedType(folder, name)
        if found.role == "output":
            type_.output = found
        elif found.takes_outputs:
            type_.wrapped = found
        else:
            type_.bare = found
        return self._definitions.object_type(type_)

    def _reference(self, dotted: str, folder: str, side: ClassShape, is_object: bool) -> Spec:
        name = locate(dotted, folder, self._detected.package, self._top_folders)
        if name.package:
            reference = self._externals.reference(name, side, is_object)
            return {"$ref": reference} if reference else ANY
        stem = name.name.removesuffix(RESULT_SUFFIX if name.is_output else ARGS_SUFFIX)
        if token := self._type_token(name.folder, stem) or self._type_token(name.folder, name.name):
            return {"$ref": local_reference("types", token)}
        token = self._resources.get((name.folder, name.name)) or self._resources.get(("", name.name))
        return {"$ref": local_reference("resources", token)} if token else ANY
