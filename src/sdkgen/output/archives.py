"""What wheels and sdists share: their metadata and date, and the care with which they are written."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from sdkgen.codegen.generated import GeneratedSdk
from sdkgen.codegen.options import Options
from sdkgen.codegen.project.declared import UNSTAMPED_VERSION, DeclaredProject, declare
from sdkgen.distribution.paths import canonical_name
from sdkgen.distribution.versions import as_built, to_python
from sdkgen.schema.model import Package
from sdkgen.support.atomic import replace_file
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.support.inputs import protect_inputs
from sdkgen.tree import MODULE_SUFFIXES

_FIRST_ZIP_SECOND, _LAST_ZIP_SECOND = 315_532_800, 4_354_819_198  # 1980 to 2107


class Archive(NamedTuple):
    name: str
    content: bytes
    is_ours: Callable[[Path], bool]  # whether sdkgen wrote that file, and nothing in it changed since


def declared_when_built(sdk: GeneratedSdk, package: Package, options: Options) -> DeclaredProject:
    """A project can be given its version later, and an archive cannot: it has one even if none is stamped."""
    version = as_built(to_python(package.version)) if package.version else UNSTAMPED_VERSION
    return replace(declare(package, options, sdk.package_dir, sdk.imported), version=version)


def name_and_version(declared: DeclaredProject) -> str:
    """As file names spell them."""
    return canonical_name(declared.name).replace("-", "_") + "-" + declared.version


def installed_paths(sdk: GeneratedSdk, declared: DeclaredProject) -> list[str]:
    prefix = sdk.package_dir + "/"
    return [
        path
        for path in sdk
        if path.startswith(prefix)
        if path.endswith(MODULE_SUFFIXES) or path.removeprefix(prefix) in declared.data_files
    ]


def timestamp() -> int:
    """The date of every member. It is one that a zip can hold, so that an sdist builds into a wheel."""
    text = os.environ.get("SOURCE_DATE_EPOCH") or "0"
    try:
        return min(max(int(text), _FIRST_ZIP_SECOND), _LAST_ZIP_SECOND)
    except ValueError:
        hint = "give whole seconds since 1970, as `git log -1 --format=%ct` prints them"
        raise SdkgenError(Problem(f"SOURCE_DATE_EPOCH is {text!r}, not a number", hint=hint)) from None


def write_archives(
    archives: Sequence[Archive], folder: Path, *, inputs: list[str], force: bool
) -> list[Path]:
    """Writes none if any is refused. `inputs` are the files that the SDK was made from."""
    targets = {folder / archive.name: archive for archive in archives}
    protect_inputs(map(os.fspath, targets), inputs)
    for target, archive in targets.items():
        if target.is_dir() and not target.is_symlink():
            raise SdkgenError(Problem("cannot write the archive: a folder is in the way", str(target)))
        if os.path.lexists(target) and not (
            force or _holds(target, archive.content) or archive.is_ours(target)
        ):
            hint = "move it away, or pass --force to replace it"
            raise SdkgenError(Problem("a file that sdkgen did not generate is in the way", str(target), hint))
    for target, archive in targets.items():
        try:
            folder.mkdir(parents=True, exist_ok=True)
            replace_file(target, [archive.content])
        except OSError as error:
            raise SdkgenError(Problem(f"cannot write the archive: {error.strerror}", str(target))) from None
    return list(targets)


def _holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.stat().st_size == len(content) and file.read_bytes() == content
