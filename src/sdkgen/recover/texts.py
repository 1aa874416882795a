"""Turns docstrings and literals back into the text of a schema."""

from sdkgen.codegen.markdown import Descriptions
from sdkgen.codegen.markdown.descriptions import VERBATIM
from sdkgen.codegen.spelling.docstrings import DEFAULT_FUNCTION_LEAD
from sdkgen.dialects import Dialect
from sdkgen.sdk.declarations import ObjectClass, SdkFunction, SdkResource
from sdkgen.sdk.syntax.literals import Scalar, unescape

RESOURCE_LEAD_START = "Create a "
_RESOURCE_PLACEHOLDER = RESOURCE_LEAD_START + "{} resource with the given unique name, props, and options."


class Texts:
    """Blank lines before `:param` entries tell whether a description ended in a newline."""

    def __init__(self, dialect: Dialect, bridged: bool, verbatim: bool = False) -> None:
        """`verbatim` marks every description so, which spares reading it as Markdown twice."""
        self._verbatim = verbatim and dialect.source_final_newline
        self._dialect = dialect
        self._descriptions = Descriptions(dialect, bridged)
        self._sources: dict[str, str] = {}

    def of_member(self, text: str) -> str:
        if self._verbatim:
            return VERBATIM + text
        source = self._sources.get(text)
        if source is None:
            source = self._sources[text] = self._descriptions.source(text, filtered=False)
        return source

    def of_enum(self, text: str) -> str:
        return self._filtered_source(text) if text else ""

    def of_class(self, found: ObjectClass) -> str:
        if not found.description:
            return ""
        newlines = found.blank_lines - self._dialect.spaced_lead_text
        return self.of_member(found.description + "\n" * newlines)

    def of_resource(self, resource: SdkResource, shown_name: str) -> str:
        is_placeholder = resource.description == _RESOURCE_PLACEHOLDER.format(shown_name)
        if is_placeholder and resource.blank_lines <= self._dialect.spaced_lead_text:
            return ""
        return self._filtered(resource.description, resource.blank_lines)

    def of_function(self, function: SdkFunction, *, is_method: bool) -> str:
        if function.description == DEFAULT_FUNCTION_LEAD and function.blank_lines <= 1 and not is_method:
            return ""
        return self._filtered(function.description, function.blank_lines)

    def _filtered(self, text: str, blank_lines: int) -> str:
        if not text:
            return ""
        if self._dialect.source_final_newline:
            return self._filtered_source(text + "\n" * (blank_lines > 1))
        source = self._descriptions.source(text, filtered=True)
        # Older generators end all that they print with a newline.
        return source if source == text else source + "\n"

    def _filtered_source(self, text: str) -> str:
        return VERBATIM + text if self._verbatim else self._descriptions.source(text, filtered=True)

    def value(self, scalar: Scalar) -> Scalar:
        """Upstream prints a string as it is, so there the spelling is the value."""
        return self.string(scalar) if isinstance(scalar, str) else scalar

    def string(self, spelling: str) -> str:
        return unescape(spelling) if self._dialect.mended else spelling

    def message(self, spelling: str, *, quotes_escaped: bool = True) -> str:
        if self._dialect.mended:
            return unescape(spelling)
        return spelling.replace('\\"', '"') if quotes_escaped else spelling
