"""Finds the packages that a schema refers to among the values of `--ref`. Nothing is read until needed."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from sdkgen.distribution.paths import is_package_on_disk
from sdkgen.distribution.versions import is_semver, to_python
from sdkgen.schema.model import ObjectRef, Package
from sdkgen.schema.reading import SCHEMA_SUFFIXES, read_document
from sdkgen.schema.scopes import ReferencedSchema
from sdkgen.sdk.shape import UTILITIES_FILE
from sdkgen.sources import is_requirement, is_sdk, on_disk
from sdkgen.support.errors import InvalidSchemaError, Problem, SdkgenError
from sdkgen.support.graph import reachable

_Loader = Callable[[], ReferencedSchema]


class RefSources:
    """A `Resolver`: matches packages by name, and prefers the version wanted."""

    def __init__(self, sources: Iterable[str | Path], fetch: bool = False) -> None:
        """With `fetch`, a package that is not among `sources` is downloaded."""
        self.failed_downloads: list[Problem] = []
        self._fetch = fetch
        self._hiding_secrets: set[str] = set()
        self._sources = [on_disk(source) for source in sources]
        self._loaded: dict[str, ReferencedSchema] = {}
        for source in self._sources:
            if not is_requirement(source) and not os.path.exists(source):
                hint = "--ref takes a schema, a folder of schemas, an SDK or name==version"
                raise SdkgenError(Problem("no such file or folder", source, hint))

    def __call__(self, name: str, version: str) -> ReferencedSchema | None:
        schema = self._given(name, version) or (
            self._published(name, version) if self._fetch and version else None
        )
        if schema and not schema.shows_secrets:
            self._hiding_secrets.add(name)
        return schema

    def secret_warnings(self, package: Package) -> list[Problem]:
        """One for each package whose types `package` takes as inputs without knowing their secret fields."""
        if not self._hiding_secrets:
            return []
        from sdkgen.codegen.plan.usage import NamedRef, all_resources, mentioned

        groups = [resource.inputs for resource in all_resources(package)]
        groups += [method.inputs for resource in all_resources(package) for _, method in resource.methods]
        groups += [function.inputs for function in package.functions.values()]

        def held(named: NamedRef) -> list[NamedRef]:
            is_own_object = type(named) is ObjectRef and not named.package
            return mentioned(package.objects[named.token].properties) if is_own_object else []

        taken = reachable([named for group in groups for named in mentioned(group)], held)
        names = self._hiding_secrets & {named.package for named in taken if type(named) is ObjectRef}
        message = "this SDK does not record which fields of its types are secret, so they are sent unmarked"
        return [
            Problem(message, package.externals[name].origin, f"give the schema of {name} as --ref", True)
            for name in sorted(names)
        ]

    def by_package_name(self) -> dict[str, ReferencedSchema]:
        """The given packages that set a `packageName`."""
        self._given("", "")  # no package has this name, so every source is opened
        found: dict[str, ReferencedSchema] = {}
        for schema in self._loaded.values():
            match schema.document:
                case {"language": {"python": {"packageName": str(name)}}}:
                    found.setdefault(name, schema)
        return found

    def _published(self, name: str, version: str) -> ReferencedSchema | None:
        from sdkgen.sources.download import download

        requirement = f"pulumi-{name}=={to_python(version) if is_semver(version) else version}"
        try:
            schema = _load_sdk(os.fspath(download(requirement)))._replace(origin=requirement)
        except SdkgenError as error:
            self.failed_downloads += error.problems
            return None
        if (found := schema.document.get("name")) != name:
            self.failed_downloads.append(Problem(f"it is the SDK of {found!r}, not {name!r}", requirement))
            return None
        return schema

    def _given(self, name: str, version: str) -> ReferencedSchema | None:
        candidates = [candidate for source in self._sources for candidate in _candidates(source)]
        # Sources are mostly named after their package, so the first one opened is mostly the last.
        candidates.sort(key=lambda candidate: _likelihood(candidate[0], name, version), reverse=True)
        best = None
        for origin, load in candidates:
            if best and not best.document.get("version") and not _likelihood(origin, name, version)[0]:
                break
            if origin not in self._loaded:
                try:
                    self._loaded[origin] = load()
                except InvalidSchemaError:
                    # A folder may hold other JSON and YAML files.
                    if origin in self._sources or _likelihood(os.path.basename(origin), name, version)[0]:
                        raise
                    continue
            schema = self._loaded[origin]
            if schema.document.get("name") == name:
                if str(schema.document.get("version")).removeprefix("v") == version:
                    return schema
                best = best or schema
        return best


def _likelihood(origin: str, name: str, version: str) -> tuple[bool, bool]:
    spelt = origin.lower().replace("_", "-")
    return name.lower().replace("_", "-") in spelt, version in spelt


def _candidates(source: str) -> Iterator[tuple[str, _Loader]]:
    path = Path(source)
    if path.is_dir():
        if _is_sdk_folder(path):
            yield source, partial(_load_sdk, source)
            return
        for file in sorted([*path.iterdir(), *path.glob("*/schema.*")]):
            if file.name.lower().endswith(SCHEMA_SUFFIXES) and file.is_file():
                yield str(file), partial(_load_schema, file)
            elif file.suffix == ".whl":
                yield str(file), partial(_load_sdk, str(file))
    else:
        yield source, partial(_load_sdk, source) if is_sdk(source) else partial(_load_schema, path)


def _is_sdk_folder(folder: Path) -> bool:
    return any(map(is_package_on_disk, [folder, *folder.iterdir()]))


def _load_schema(path: Path) -> ReferencedSchema:
    return ReferencedSchema(read_document(path), str(path))


def _load_sdk(source: str) -> ReferencedSchema:
    from sdkgen.recover.reference import as_reference
    from sdkgen.sources.sdks import open_sdk

    tree, detected = open_sdk(source)
    shows_secrets = b"\ndef secret_field(" in tree.get(detected.folder + UTILITIES_FILE, b"")
    return ReferencedSchema(as_reference(tree, detected), source, shows_secrets=shows_secrets)
