"""The options of `generate` and `check`, from arguments and from sdkgen.toml."""

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, TypeAlias, TypedDict

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from sdkgen.schema.excerpts import excerpt
from sdkgen.sources import is_at_revision, is_requirement
from sdkgen.support.errors import Problem, SdkgenError, did_you_mean
from sdkgen.support.text_files import read_text

SETTINGS_FILE = "sdkgen.toml"

FilePath: TypeAlias = str | os.PathLike[str]


class GenerationOptions(TypedDict, total=False):
    """The keywords that `generate` and `check` share. Each is the command-line option of its name."""

    version: str | None
    dialect: str | None
    tool_name: str | None
    refs: Iterable[FilePath]
    overlay: FilePath | None
    readme: FilePath | None
    lazy: bool | None


class ApiSettings(Struct, frozen=True, forbid_unknown_fields=True):
    ignore: tuple[str, ...] = ()  # findings that `diff --api` leaves out


class Settings(Struct, frozen=True, kw_only=True, rename="kebab"):
    """None means not given. Paths are absolute, or relative to the working folder."""

    schema: str | None = None
    output: str | None = None
    version: str | None = None
    dialect: str | None = None
    tool_name: str | None = None
    refs: tuple[str, ...] = ()
    overlay: str | None = None
    readme: str | None = None
    lazy: bool | None = None
    api: ApiSettings = ApiSettings()

    def overridden(self, **given: Any) -> "Settings":
        """These settings with each value that is given. `refs` add up, the given ones first."""
        refs = given.pop("refs", ())
        refs = [refs] if isinstance(refs, str | os.PathLike) else refs
        changes = {
            key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in given.items()
        }
        changes = {key: value for key, value in changes.items() if value is not None}
        return replace(self, refs=(*map(os.fspath, refs), *self.refs), **changes)

    def options_beyond(self, base: "Settings") -> dict[str, str]:
        """The command-line options that turn `base` into these settings, but for sources and output."""
        values = {
            field: getattr(self, field) for field in ("version", "dialect", "tool_name", "overlay", "readme")
        }
        layout = {} if bool(self.lazy) == bool(base.lazy) else {"--lazy" if self.lazy else "--no-lazy": ""}
        return layout | {
            "--" + field.replace("_", "-"): value
            for field, value in values.items()
            if value is not None and value != getattr(base, field)
        }

    def generate_command(self, configured: "Settings", config: FilePath | None) -> list[str]:
        """The shortest command that has these settings, given those `configured` in the file `config`."""
        command = ["sdkgen", "generate"]
        command += [str(self.schema)] if self.schema != configured.schema else []
        command += ["-o", str(self.output)] if self.output != configured.output else []
        command += ["--config", os.fspath(config)] if config and config != str(find_settings()) else []
        for option, value in self.options_beyond(configured).items():
            command += [option] if option.endswith("lazy") else [option, value]
        for ref in self.refs:
            command += ["--ref", ref] if ref not in configured.refs else []
        return command


def find_settings() -> Path | None:
    """The nearest sdkgen.toml: in the working folder or above it, within the repository."""
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / SETTINGS_FILE).is_file():
            return Path(os.path.relpath(folder / SETTINGS_FILE))
        if (folder / ".git").exists():
            break
    return None


def read_settings(path: FilePath | None) -> Settings:
    """The settings in a file; none at all if `path` is None."""
    if path is None:
        return Settings()
    try:
        settings = msgspec.convert(_known_keys(_read_toml(path), path), Settings)
    except msgspec.ValidationError as error:
        message = str(error).replace("`$.", "`").replace(" | null`", "`")
        raise SdkgenError(Problem(message[0].lower() + message[1:], os.fspath(path))) from None

    def located(value: str) -> str:
        # Windows users write backslashes, and their CI reads the same file elsewhere.
        value = os.path.expanduser(value.replace("\\", "/"))
        joined = os.path.normpath(os.path.join(os.path.dirname(path), value))
        return value if is_at_revision(value) and not os.path.lexists(joined) else joined

    paths = {key: getattr(settings, key) for key in ("schema", "output", "overlay", "readme")}
    refs = tuple(ref if is_requirement(ref) else located(ref) for ref in settings.refs)
    return replace(
        settings, refs=refs, **{key: located(value) if value else None for key, value in paths.items()}
    )


def required(value: str | None, key: str, argument: str) -> str:
    if not value:
        hint = f"give {argument}, or set '{key}' in {SETTINGS_FILE}"
        raise SdkgenError(Problem(f"no {key} was given", hint=hint))
    return value


def _read_toml(path: FilePath) -> dict[str, Any]:
    import tomllib

    text = read_text(path)
    try:
        return tomllib.loads(text, parse_float=str)  # `dialect = 3.190` is not 3.19
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        place = re.search(r"line ([0-9]+), column ([0-9]+)", str(error))
        hint = excerpt(text, int(place[1]), int(place[2])) if place else ""
        raise SdkgenError(Problem(f"not valid TOML: {error}", os.fspath(path), hint)) from None


def _known_keys(table: dict[str, Any], path: FilePath) -> dict[str, Any]:
    known = Settings.__struct_encode_fields__
    spelt: dict[str, Any] = {}
    problems = []
    for written, value in table.items():
        key = "refs" if written == "ref" else written.replace("_", "-")
        if key not in known:
            hint = did_you_mean(key, known) or f"the keys are {', '.join(known)}"
            problems.append(Problem(f"unknown key {written!r}", os.fspath(path), hint))
        elif key in spelt:
            problems.append(Problem(f"{key!r} is set twice", os.fspath(path), f"remove {written!r}"))
        spelt[key] = [value] if key == "refs" and isinstance(value, str) else value
    if problems:
        raise SdkgenError(*problems)
    return spelt
