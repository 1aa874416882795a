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
LANGUAGE = "python"

_GEN_SDK_FOLDERS = {"out": "output", "overlays": "overlay"}  # gen-sdk's hold a folder for each language
_GEN_SDK_DEFAULT_OUT = "sdk"
_SWITCHES = ("lazy", "local", "fetch_refs")

FilePath: TypeAlias = str | os.PathLike[str]


class GenerationOptions(TypedDict, total=False):
    """The keywords that `generate` and `check` share. Each is the command-line option of its name."""

    version: str | None
    dialect: str | None
    tool_name: str | None
    refs: Iterable[FilePath]
    overlay: FilePath | None
    readme: FilePath | None
    local: bool | None
    fetch_refs: bool | None
    parameters: Iterable[str]
    language: str | None
    out: FilePath | None
    overlays: FilePath | None
    lazy: bool | None


class ApiSettings(Struct, frozen=True, forbid_unknown_fields=True):
    ignore: tuple[str, ...] = ()  # findings that `diff --api` leaves out


class SlimSettings(Struct, frozen=True, forbid_unknown_fields=True):
    sdk: str | None = None
    output: str | None = None
    programs: tuple[str, ...] = msgspec.field(default=(), name="for")
    keep: tuple[str, ...] = ()
    wheel: bool = False

    def meant_for(self, sdk: FilePath | None, output: FilePath | None) -> "SlimSettings":
        """None of these, for a run that names both another SDK and another folder."""
        is_elsewhere = self.output and output and os.path.abspath(output) != os.path.abspath(self.output)
        return SlimSettings() if is_elsewhere and self.sdk and sdk and os.fspath(sdk) != self.sdk else self

    def overridden(
        self,
        sdk: FilePath | None,
        output: FilePath | None,
        programs: Iterable[FilePath],
        keep: Iterable[str],
        wheel: bool | None,
    ) -> "SlimSettings":
        """`programs` and `keep` add up."""
        return SlimSettings(
            os.fspath(sdk) if sdk else self.sdk,
            os.fspath(output) if output else self.output,
            (*self.programs, *_strings(programs)),
            (*self.keep, *_strings(keep)),
            self.wheel if wheel is None else wheel,
        )

    def arguments_beyond(self, base: "SlimSettings", sdk: str) -> list[str]:
        """Those that turn `base` into these settings. `sdk` is how to spell the SDK."""
        words = [sdk] if self.sdk != base.sdk else []
        words += ["-o", str(self.output)] if self.output != base.output else []
        words += ["--wheel" if self.wheel else "--no-wheel"] if self.wheel != base.wheel else []
        words += [word for path in self.programs if path not in base.programs for word in ("--for", path)]
        return words + [word for name in self.keep if name not in base.keep for word in ("--keep", name)]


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
    local: bool | None = None
    fetch_refs: bool | None = None
    wheel: bool | None = None
    sdist: bool | None = None
    parameters: tuple[str, ...] = ()  # of a provider that is asked for its schema
    exclude: tuple[str, ...] = ()  # files that `check` lets drift
    # As gen-sdk has them. `out` and `overlays` become `output` and `overlay` as soon as they are read.
    language: str | None = None
    out: str | None = None
    overlays: str | None = None
    api: ApiSettings = ApiSettings()
    slim: SlimSettings = SlimSettings()

    def overridden(self, **given: Any) -> "Settings":
        """These settings with each value that is given. `refs` and `exclude` add up, the given ones first."""
        lists = {key: (*_strings(given.pop(key, ())), *getattr(self, key)) for key in ("refs", "exclude")}
        lists["parameters"] = _strings(given.pop("parameters", ())) or self.parameters
        changes = {
            key: os.fspath(value) if isinstance(value, os.PathLike) else value for key, value in given.items()
        }
        changes = {key: value for key, value in changes.items() if value is not None}
        settings = replace(self, **lists, **_from_gen_sdk(changes))
        if settings.language and not settings.output:
            return replace(settings, output=os.path.join(_GEN_SDK_DEFAULT_OUT, LANGUAGE))
        return settings

    def options_beyond(self, base: "Settings") -> dict[str, str]:
        """The command-line options that turn `base` into these settings, but for sources and output.

        The value of a switch is empty.
        """
        values = {
            field: getattr(self, field) for field in ("version", "dialect", "tool_name", "overlay", "readme")
        }
        switches = {
            ("--" if getattr(self, field) else "--no-") + field.replace("_", "-"): ""
            for field in _SWITCHES
            if bool(getattr(self, field)) != bool(getattr(base, field))
        }
        return switches | {
            "--" + field.replace("_", "-"): value
            for field, value in values.items()
            if value is not None and value != getattr(base, field)
        }

    def generate_command(self, configured: "Settings", config: FilePath | None) -> list[str]:
        """The shortest command that has these settings, given those `configured` in the file `config`."""
        command = ["sdkgen", "generate"]
        if (self.schema, self.parameters) != (configured.schema, configured.parameters):
            command += [str(self.schema), *self.parameters]
        command += ["-o", str(self.output)] if self.output != configured.output else []
        command += ["--config", os.fspath(config)] if config and config != str(find_settings()) else []
        for option, value in self.options_beyond(configured).items():
            is_switch = option.removeprefix("--").removeprefix("no-").replace("-", "_") in _SWITCHES
            command += [option] if is_switch else [option, value]
        for ref in self.refs:
            command += ["--ref", ref] if ref not in configured.refs else []
        return command


def _strings(values: FilePath | Iterable[FilePath]) -> tuple[str, ...]:
    if isinstance(values, str | os.PathLike):
        return (os.fspath(values),)
    return tuple(os.fspath(value) for value in values)


def _from_gen_sdk(values: dict[str, Any], where: str = "") -> dict[str, Any]:
    """`values`, with gen-sdk's folders turned into ours."""
    if values.get("language", LANGUAGE) != LANGUAGE:
        hint = "keep `pulumi package gen-sdk` for the other languages"
        raise SdkgenError(
            Problem(f"sdkgen generates only {LANGUAGE}, not {values['language']!r}", where, hint)
        )
    ours = {key: value for key, value in values.items() if key not in _GEN_SDK_FOLDERS}
    for theirs, key in _GEN_SDK_FOLDERS.items():
        if values.get(theirs):
            if values.get(key):
                hint = f"'{theirs}' is the folder above: DIR stands for DIR/{LANGUAGE}"
                raise SdkgenError(Problem(f"give '{theirs}' or '{key}', not both", where, hint))
            ours[key] = os.path.join(values[theirs], LANGUAGE)
    return ours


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
    table = _known_keys(_read_toml(path), path)
    try:
        msgspec.convert(table, Settings)  # names a wrong type by the key that the file has
        settings = msgspec.convert(_from_gen_sdk(table, os.fspath(path)), Settings)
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
    slim = settings.slim
    slim = replace(
        slim,
        sdk=slim.sdk if not slim.sdk or is_requirement(slim.sdk) else located(slim.sdk),
        output=slim.output and located(slim.output),
        programs=tuple(map(located, slim.programs)),
    )
    return replace(
        settings,
        refs=refs,
        slim=slim,
        **{key: located(value) if value else None for key, value in paths.items()},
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
        if key == "slim" and isinstance(value, dict):
            value = {
                name: [each] if name in ("for", "keep") and isinstance(each, str) else each
                for name, each in value.items()
            }
        spelt[key] = [value] if key in ("refs", "exclude") and isinstance(value, str) else value
    if problems:
        raise SdkgenError(*problems)
    return spelt
