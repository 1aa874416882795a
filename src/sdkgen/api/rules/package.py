"""The package."""

from sdkgen.api.changes import REMOVED, PackageChange
from sdkgen.api.packaging import shuts_out
from sdkgen.api.results import Effect, Severity
from sdkgen.api.rules.registry import PACKAGE, Note, Verdict, rule
from sdkgen.sdk.contents import DICT_IN_DICT


def _note(change: PackageChange, message: str) -> Note:
    old, new = ("any version" if constraint == "" else constraint for constraint in (change.old, change.new))
    return Note(message, old, new)


@rule("package-renamed", Severity.BREAKING, Effect.CRASHES, on=[PACKAGE], field="name")
def package_renamed(change: PackageChange) -> Verdict:
    """Every import must change. The rest is compared under the new name."""
    return f"the package `{change.old}` was renamed to `{change.new}`"


@rule("typed-dicts-removed", Severity.BREAKING, Effect.CRASHES, on=[PACKAGE], field="typed dicts")
def typed_dicts_removed(change: PackageChange) -> Verdict:
    """Code that names an `ArgsDict` class fails, and type checkers object to a dict as an input."""
    return "input classes lost their `ArgsDict` twins" if change.name == REMOVED else None


@rule("typed-dicts-added", Severity.INFO, Effect.NONE, on=[PACKAGE], field="typed dicts")
def typed_dicts_added(change: PackageChange) -> Verdict:
    """Type checkers now accept a dict in place of an input class."""
    return "each input class gained an `ArgsDict` twin"


@rule("nested-dicts-rejected", Severity.BREAKING, Effect.TYPES, on=[PACKAGE], field="nesting")
def nested_dicts_rejected(change: PackageChange) -> Verdict:
    """The items of TypedDicts name input classes, so a dict inside a dict no longer type-checks."""
    return "nested dicts no longer type-check as inputs" if change.name == DICT_IN_DICT else None


@rule("mixed-inputs-rejected", Severity.WARNING, Effect.TYPES, on=[PACKAGE], field="nesting")
def mixed_inputs_rejected(change: PackageChange) -> Verdict:
    """An input class inside a dict, or a dict inside an input class, no longer type-checks."""
    return f"{change.name} no longer type-checks as an input"


@rule("dict-conversion-changed", Severity.WARNING, Effect.DEPLOYS, on=[PACKAGE], field="conversion")
def dict_conversion_changed(change: PackageChange) -> Verdict:
    """Only one version sends every dict as its input class is sent, with the schema's keys and defaults."""
    return f"dicts are {'no longer' if change.name == REMOVED else 'now'} sent as their input classes are"


@rule("plugin-url-changed", Severity.BREAKING, Effect.DEPLOYS, on=[PACKAGE], field="download")
def plugin_url_changed(change: PackageChange) -> Verdict:
    """The engine fetches the provider's binary from another place, where it may be missing or another's."""
    how = "changed" if change.new else "is gone"
    return Note(f"the plugin's download URL {how}", change.old, change.new) if change.old else None


@rule("plugin-url-added", Severity.WARNING, Effect.DEPLOYS, on=[PACKAGE], field="download", extends=False)
def plugin_url_added(change: PackageChange) -> Verdict:
    """The engine fetches the provider's binary from this URL, and no longer from its default place."""
    return Note("the plugin now has a download URL", new=change.new)


@rule("python-narrowed", Severity.WARNING, Effect.INSTALL, on=[PACKAGE], field="python")
def python_narrowed(change: PackageChange) -> Verdict:
    """The package no longer installs on some version of Python."""
    if shuts_out(change.old or "", change.new or ""):
        return _note(change, "fewer versions of Python are supported")
    return None


@rule("python-widened", Severity.INFO, Effect.NONE, on=[PACKAGE], field="python", extends=False)
def python_widened(change: PackageChange) -> Verdict:
    """The package installs on more versions of Python."""
    if shuts_out(change.new or "", change.old or ""):
        return _note(change, "more versions of Python are supported")
    return None


@rule("requirement-added", Severity.INFO, Effect.NONE, on=[PACKAGE], field="requirement", extends=False)
def requirement_added(change: PackageChange) -> Verdict:
    """One more package is installed with it. Requirements of extras are not compared."""
    return _note(change, f"`{change.name}` is now required") if change.old is None else None


@rule("requirement-removed", Severity.INFO, Effect.NONE, on=[PACKAGE], field="requirement", extends=False)
def requirement_removed(change: PackageChange) -> Verdict:
    """A package is no longer installed with it."""
    return _note(change, f"`{change.name}` is no longer required") if change.new is None else None


@rule(
    "requirement-narrowed", Severity.WARNING, Effect.INSTALL, on=[PACKAGE], field="requirement", extends=False
)
def requirement_narrowed(change: PackageChange) -> Verdict:
    """A version that was allowed no longer is, so a pin of it now conflicts."""
    if shuts_out(change.old or "", change.new or ""):
        return _note(change, f"fewer versions of `{change.name}` are allowed")
    return None


@rule("requirement-widened", Severity.INFO, Effect.NONE, on=[PACKAGE], field="requirement", extends=False)
def requirement_widened(change: PackageChange) -> Verdict:
    """More versions of a requirement are allowed."""
    if shuts_out(change.new or "", change.old or ""):
        return _note(change, f"more versions of `{change.name}` are allowed")
    return None
