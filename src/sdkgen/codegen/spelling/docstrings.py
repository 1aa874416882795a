"""Descriptions as the bodies of docstrings: processed, escaped and indented."""

from collections.abc import Callable, Sequence

from sdkgen.codegen.markdown import Descriptions
from sdkgen.codegen.spelling.literals import docstring_text
from sdkgen.dialects import Dialect

IN_MODULE, IN_CLASS, IN_METHOD = "", " " * 4, " " * 8
DEFAULT_FUNCTION_LEAD = "Use this data source to access information about an existing resource."
_HANGING = " " * len(":param ")


def indented(text: str, indent: str) -> str:
    """Empty lines stay empty."""
    if "\n" not in text:
        return text and indent + text
    return "\n".join([line and indent + line for line in text.split("\n")])


def entry(annotation: str, name: str, text: str, indent: str) -> str:
    """A `:param`. Upstream pads its empty lines too."""
    if "\n" in text:
        text = text.replace("\n", f"\n{indent}{_HANGING}")
    if "\\" in annotation or '"' in annotation:  # only a Literal has these
        annotation = docstring_text(annotation)
    return f"{indent}:param {annotation} {name}: {text}"


def with_entries(lead: str, entries: Sequence[str], indent: str, spaced: bool) -> str:
    """A lead that ends in a newline gets one more blank line below it, as upstream has it."""
    if not entries:
        return indented(lead.rstrip("\n"), indent)
    return "\n".join([indented(lead + "\n" * spaced, indent), *entries] if lead else entries)


class Prose(dict[str, str]):
    """Maps a description to its escaped text, without the newlines at its end."""

    def __init__(
        self, descriptions: Descriptions, dialect: Dialect, resolve: Callable[[str, str], str]
    ) -> None:
        self._descriptions = descriptions
        self._resolve = resolve
        self._resolve_anywhere = lambda target: resolve(target, "")
        # Release 3.247 alone ended all text in a newline, and trimmed it again for object types.
        self._trims_leads = dialect.normalised_text and not dialect.source_final_newline
        self[""] = ""

    def __missing__(self, description: str) -> str:
        text = self._descriptions.unfiltered(description, self._resolve_anywhere)
        text = self[description] = docstring_text(text).rstrip("\n")
        return text

    def within(self, owner: str, description: str) -> str:
        """For the docs of `owner`, a token, whose own properties are named without it."""
        if "{{%" not in description:
            return self[description]
        text = self._descriptions.unfiltered(description, lambda target: self._resolve(target, owner))
        return docstring_text(text).rstrip("\n")

    def lead(self, description: str) -> str:
        """An object type's description, with its final newlines."""
        # After a bridge's tag is cut from the end, a newline may be left there.
        if self._trims_leads or not description.endswith(("\n", ">")):
            return self[description]
        return docstring_text(self._descriptions.unfiltered(description, self._resolve_anywhere))

    def filtered(self, description: str, owner: str = "") -> str:
        """The description of a resource, function or enum, with its final newline."""
        if not description:
            return ""
        return docstring_text(
            self._descriptions.filtered(description, lambda target: self._resolve(target, owner))
        )
