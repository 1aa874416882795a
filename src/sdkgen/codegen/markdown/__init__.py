"""Turns a schema's Markdown descriptions into the text of docstrings."""

from sdkgen.codegen.markdown.bridge import bridge_text
from sdkgen.codegen.markdown.descriptions import Descriptions

__all__ = ["Descriptions", "bridge_text"]
