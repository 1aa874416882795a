"""Joins input and output classes into the object types that they came from."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Literal, TypeAlias

from sdkgen.recover.inventory import Inventory, Subpackage
from sdkgen.recover.type_specs import ClassShape
from sdkgen.sdk.declarations import ObjectClass, SdkMember
from sdkgen.sdk.shape import ARGS_SUFFIX, CONFIG, RESULT_SUFFIX
from sdkgen.sdk.syntax.annotations import class_names, may_name_classes
from sdkgen.sdk.type_names import TypeName, locate
from sdkgen.support.graph import reachable

Compatibility: TypeAlias = Literal["", "tfbridge20", "kubernetes20"]
_ClassKey: TypeAlias = tuple[str, bool, str]  # a folder, whether it is in `outputs.py`, and a name


class JoinedType:
    """Up to three classes: one that takes Outputs, one that takes plain values, and one that is read."""

    __slots__ = ("bare", "folder", "name", "output", "rank", "token", "wrapped")

    def __init__(self, folder: str, name: str) -> None:
        self.folder, self.name, self.token, self.rank = folder, name, "", 0
        self.wrapped: ObjectClass | None = None
        self.bare: ObjectClass | None = None
        self.output: ObjectClass | None = None

    @property
    def classes(self) -> list[ObjectClass]:
        return [found for found in (self.wrapped, self.bare, self.output) if found]

    @property
    def warns_of_keys(self) -> bool | None:
        """Whether a resource's outputs reach it; None if its class would be the same either way."""
        if self.output and any(member.name != member.wire_name for member in self.output.members):
            return self.output.warns_of_keys
        return None

    @property
    def has_result_suffix(self) -> bool:
        return self.output is not None and self.output.name.rstrip("_") == self.name + RESULT_SUFFIX


class ObjectTypes:
    def __init__(self, inventory: Inventory, bridged: bool) -> None:
        """`bridged`: the tokens are those of the Terraform bridge, which decides where no class does."""
        self._inventory = inventory
        self._top_folders = frozenset(path.partition("/")[0] for path in inventory.folders if path)
        self._classes: dict[_ClassKey, ObjectClass] = {}
        self._mentions: dict[_ClassKey, list[_ClassKey]] = {}
        for path, folder in inventory.folders.items():
            self._classes.update({(path, False, found.name): found for found in folder.inputs.classes})
            self._classes.update({(path, True, found.name): found for found in folder.outputs.classes})
        parameters, results = self._function_roots()
        self.compatibility = self._compatibility(parameters, results, bridged)
        self._bare = reachable(parameters, self._mentioned_by)
        self._results = self._with_result_suffix(results) if self.compatibility else set()
        self._by_class: dict[_ClassKey, list[JoinedType]] = {}
        self._by_name: dict[tuple[str, str], list[JoinedType]] = {}
        self.all: list[JoinedType] = []
        # Each folder's classes in the order of its two files; a wrapped class sorts with a suffix.
        self.sequences = {path: self._join(folder) for path, folder in inventory.folders.items()}

    def locate(self, dotted: str, folder: str) -> TypeName:
        return locate(dotted, folder, self._inventory.detected.package, self._top_folders)

    def of_class(self, name: TypeName, side: ClassShape) -> JoinedType | None:
        """Of several with that class name, the one that can stand for the others in the most places."""
        types = self._by_class.get(_key(name), ())
        return max(types, key=lambda type_: (bool(getattr(type_, side)), len(type_.classes)), default=None)

    def named_like(self, name: TypeName) -> JoinedType | None:
        """For docstrings and method signatures, which name input classes that may not exist."""
        found = self._by_name.get((name.folder, name.name.removesuffix(ARGS_SUFFIX)))
        found = found or self._by_name.get((name.folder, name.name))
        return found[-1] if found else None

    def _keys(self, members: Iterable[SdkMember], folder: str) -> Iterator[_ClassKey]:
        return self._keys_in(filter(may_name_classes, [member.annotation for member in members]), folder)

    def _keys_in(self, annotations: Iterable[str], folder: str) -> Iterator[_ClassKey]:
        for annotation in annotations:
            for dotted in class_names(annotation):
                name = self.locate(dotted, folder)
                if not name.package and _key(name) in self._classes:
                    yield _key(name)
                elif not name.package and not name.is_output:
                    bare_twin = name.folder, False, name.name.removesuffix(ARGS_SUFFIX)
                    if bare_twin in self._classes:  # a method's signature names the wrapped class
                        yield bare_twin

    def _mentioned_by(self, key: _ClassKey) -> list[_ClassKey]:
        if key not in self._mentions:
            folder, _, _ = key
            self._mentions[key] = list(self._keys(self._classes[key].members, folder))
        return self._mentions[key]

    def _function_roots(self) -> tuple[set[_ClassKey], set[_ClassKey]]:
        parameters: set[_ClassKey] = set()
        results: set[_ClassKey] = set()
        for path, file in self._inventory.functions():
            parameters.update(self._keys(file.function.parameters, path))
            results.update(self._keys(file.result.members if file.result else (), path))
            results.update(self._keys_in([file.function.returns], path))
        for path, (_, resource, *_) in self._inventory.resources():
            parameters.update(self._keys((p for method in resource.methods for p in method.parameters), path))
            results.update(self._keys((m for result in resource.results for m in result.members), path))
            results.update(self._keys_in((method.returns for method in resource.methods), path))
        return parameters, results

    def _compatibility(
        self, parameters: set[_ClassKey], results: set[_ClassKey], bridged: bool
    ) -> Compatibility:
        files = [file for _, file in self._inventory.resources() if file.resource.kind != "provider"]
        if sum(file.stem != file.stem.lower() for file in files) * 2 > len(files):
            return "kubernetes20"
        votes = Counter(name.rstrip("_").endswith(RESULT_SUFFIX) for _, _, name in results)
        votes.update(
            name.rstrip("_").endswith(ARGS_SUFFIX)
            and (folder, False, name.rstrip("_").removesuffix(ARGS_SUFFIX)) not in self._classes
            for folder, _, name in parameters
        )
        documented_as_args = "outputs documented as Args" in self._inventory.signs
        compatible = votes[True] > votes[False] if votes else bridged or documented_as_args
        return "tfbridge20" if compatible else ""

    def _with_result_suffix(self, results: set[_ClassKey]) -> set[_ClassKey]:
        """The output classes that a function reaches, which is why their names end in `Result`."""
        found = results | {(folder, True, _as_result(name)) for folder, _, name in self._bare}
        # A union may hide the use. Then `FooArgs`, as a class or in a docstring, shows the type to be `Foo`.
        stems: list[_ClassKey] = [
            (folder, is_output, name) for folder, is_output, name in self._classes if not is_output
        ]
        for (folder, _, _), class_ in self._classes.items():
            unions = (member.documented_as for member in class_.members if member.documented_as)
            stems += (_key(self.locate(name, folder)) for union in unions for name in class_names(union))
        found.update(
            (folder, True, _as_result(name))
            for folder, _, name in stems
            if (folder, True, name.removesuffix(ARGS_SUFFIX)) not in self._classes
            and (folder, False, _as_result(name) + ARGS_SUFFIX) not in self._classes
        )
        # Failing that, a class that no resource shows, and that does not warn of keys, is a function's.
        others = {key for key, class_ in self._classes.items() if _may_be_result(key, class_)} - found
        if others:
            seen = [self._keys(file.resource.outputs, path) for path, file in self._inventory.resources()]
            found |= others - reachable((key for keys in seen for key in keys), self._mentioned_by)
        return reachable(found & self._classes.keys(), self._mentioned_by)

    def _join(self, folder: Subpackage) -> list[list[tuple[JoinedType, bool]]]:
        """Two tokens can give one name. Upstream then repeats the class, and sdkgen appends `_` to it."""
        damaged = {unread.block for unread in folder.inputs.unread + folder.outputs.unread}

        def fits(type_: JoinedType, found: ObjectClass) -> bool:
            twin = type_.wrapped or type_.bare
            return twin is not None and (
                _names(twin) == _names(found) or bool({twin.name, found.name} & damaged)
            )

        inputs: list[tuple[JoinedType, bool]] = []
        repeated = Counter(found.name for found in folder.inputs.classes)
        for found in folder.inputs.classes:
            repeated[found.name] -= 1
            name = self._first_name(folder.path, False, found.name)
            is_wrapped = found.takes_outputs or (
                not repeated[found.name] and self._is_wrapped(folder.path, name, found)
            )
            name = (name.removesuffix(ARGS_SUFFIX) if is_wrapped or self.compatibility else name) or name
            # A type's bare class comes before its wrapped one.
            open_types = (t for t in reversed(self._by_name.get((folder.path, name), ())) if not t.wrapped)
            type_ = next((t for t in open_types if is_wrapped and fits(t, found)), None)
            type_ = type_ or self._add(folder.path, name)
            setattr(type_, "wrapped" if is_wrapped else "bare", found)
            inputs.append((type_, is_wrapped))

        outputs: list[tuple[JoinedType, bool]] = []
        positions, reached = {type_: at for at, (type_, _) in enumerate(inputs)}, 0
        for found in folder.outputs.classes:
            name = self._first_name(folder.path, True, found.name)
            if {(folder.path, True, name), (folder.path, True, found.name)} & self._results:
                name = name.removesuffix(RESULT_SUFFIX) or name
            fitting = [
                t for t in self._by_name.get((folder.path, name), ()) if not t.output and fits(t, found)
            ]
            # Both files are in the order of the tokens.
            type_ = min(fitting, key=lambda t: (positions[t] < reached, -len(t.classes)), default=None)
            type_ = type_ or self._add(folder.path, name)
            type_.output, reached = found, positions.get(type_, reached)
            outputs.append((type_, False))

        for type_ in dict.fromkeys(type_ for type_, _ in inputs + outputs):
            for found in type_.classes:
                self._by_class.setdefault((folder.path, found is type_.output, found.name), []).append(type_)
        return [inputs, outputs]

    def _first_name(self, folder: str, is_output: bool, name: str) -> str:
        """`name` without the underscores that tell it from an earlier class."""
        while name.endswith("_") and (folder, is_output, name.removesuffix("_")) in self._classes:
            name = name.removesuffix("_")
        return name

    def _add(self, folder: str, name: str) -> JoinedType:
        type_ = JoinedType(folder, name)
        self._by_name.setdefault((folder, name), []).append(type_)
        self.all.append(type_)
        return type_

    def _is_wrapped(self, folder: str, name: str, found: ObjectClass) -> bool:
        """Of a class that has no member to take an Output. `name` is its `_first_name`."""
        stem = name.removesuffix(ARGS_SUFFIX)
        if stem == name:
            return False
        if (folder, False, stem) in self._classes and not self.compatibility:
            return True
        key = folder, False, found.name
        # In compatibility mode upstream writes a bare class and then a wrapped one of the same name.
        # sdkgen writes only the wrapped one.
        is_repeated = any(t.bare and t.bare.name == found.name for t in self._by_name.get((folder, stem), ()))
        return key not in self._bare or is_repeated or key in self._wrapped

    @cached_property
    def _wrapped(self) -> set[_ClassKey]:
        if not self._inventory.detected.own:
            return set()
        files = self._inventory.resources()
        roots = (self._keys(found.members, path) for path, file in files for found in file.module.classes)
        return reachable((key for keys in roots for key in keys), self._mentioned_by)


def _key(name: TypeName) -> _ClassKey:
    return name.folder, name.is_output, name.name


def _may_be_result(key: _ClassKey, found: ObjectClass) -> bool:
    folder, is_output, name = key
    return is_output and name.endswith(RESULT_SUFFIX) and not found.warns_of_keys and folder != CONFIG


def _as_result(input_class: str) -> str:
    return input_class.rstrip("_").removesuffix(ARGS_SUFFIX) + RESULT_SUFFIX


def _names(found: ObjectClass) -> set[str]:
    return {member.name for member in found.members}
