"""What the Terraform bridge does to a schema's text before the generator sees it."""

from sdkgen.support.patterns import pattern

CHOOSER_START = "<!--Start PulumiCodeChooser -->"
CHOOSER_END = "<!--End PulumiCodeChooser -->"
_SPAN_START = "<span pulumi-lang-nodejs="
_SPAN_END = "</span>"
_PYTHON_VALUE = pattern(r'(?s)(?>.*? pulumi-lang-python=")(.*?)"(?: pulumi-lang-|>)')


def bridge_text(text: str) -> str:
    """`text` with each code chooser and each language span cut down to its Python part."""
    if "<" not in text:
        return text
    return _choose_spellings(_choose_examples(text))


def has_spans(text: str) -> bool:
    """Whether `text` spells a name in each language."""
    return _SPAN_START in text


def _choose_examples(text: str) -> str:
    parts = []
    done = 0
    while (start := text.find(CHOOSER_START, done)) >= 0 and (end := text.find(CHOOSER_END, start)) >= 0:
        parts.append(text[done:start])
        opener = text.find("```python", start, end)
        if opener >= 0 and (closer := text.find("```", opener + 3, end)) >= 0:
            parts.append(text[opener : closer + 3])
        done = end + len(CHOOSER_END)
    parts.append(text[done:])
    return "".join(parts)


def _choose_spellings(text: str) -> str:
    parts = text.split(_SPAN_START)
    for index in range(1, len(parts)):
        span, closed, after = parts[index].partition(_SPAN_END)
        value = _PYTHON_VALUE.match(span) if closed else None
        parts[index] = value[1] + after if value else _SPAN_START + parts[index]
    return "".join(parts)
