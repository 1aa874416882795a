"""Drops the examples that are in other languages."""

from sdkgen.codegen.markdown.nodes import FENCE, SHORTCODE, MarkdownBlock

KEPT_LANGUAGES = ("python", "sh")


def keep_python_examples(parent: MarkdownBlock) -> None:
    """Remove other languages' fences below `parent`, and dissolve the containers of examples."""
    kept = []
    for block in parent.children:
        if block.children:
            keep_python_examples(block)
        if block.kind is FENCE:
            if block.name in KEPT_LANGUAGES:
                kept.append(block)
        elif block.kind is not SHORTCODE or block.name not in ("example", "examples"):
            kept.append(block)
        elif block.name == "examples":
            if block.children:
                block.children[0].after_blank = block.after_blank
            kept += block.children
        elif any(child.kind is FENCE for child in block.children):
            kept += block.children
    parent.children = kept
