"""How generators spell one type in different ways, and the imports that each way needs.

This works on a module's bytes and changes nothing else in them. `annotations` reads what a type means.
"""

import re
from collections.abc import Callable, Iterator

from sdkgen.sdk.syntax.strings import uses_module
from sdkgen.support.patterns import pattern
from sdkgen.support.search import contains, find

# What may stand before `str`, oldest first.
BARE, QUALIFIED, PRIVATE = PREFIXES = b"", b"builtins.", b"_builtins."
BUILTINS_IMPORTS = {QUALIFIED: b"import builtins\n", PRIVATE: b"import builtins as _builtins\n"}
COPY_IMPORT = b"import copy\n"  # never used, and gone since `PRIVATE`
OPTIONAL_INSIDE, OPTIONAL_OUTSIDE = b"pulumi.Input[Optional[", b"Optional[pulumi.Input["
RELATIVE_PROVIDER = b"'Provider'"

_IMPORTS_END = 4000  # bytes into a module, at the latest
_NAME, _DOTTED = r"[A-Za-z0-9_\x80-\xff]++", r"[A-Za-z0-9_.\[\]]*+"
_SIGNATURE = rf"def {_NAME}\((?:self\) -> |self, value: |{_NAME}: )"
# Only here does a generator spell a type. A default, a wire name or a description is never touched.
_LEAD_AND_ANNOTATION = pattern(
    (
        rf"(\n *+(?::param |@(?=_)|{_SIGNATURE}|{_NAME}: |class {_NAME}\())"
        rf"({_DOTTED}(?>(?:'[^'\n]*+'|, (?!{_NAME}:)){_DOTTED})*+)(?=[,:)\n]| = | {_NAME}:)"
    ).encode()
)
_QUOTED_OR_BUILTIN = pattern(
    rb"'[^']*'|(?<![\w.])(?P<prefix>_?builtins\.)(?P<name>str|int|float|bool|property)\b"
)
_OPTIONAL_ITEM = pattern(rb"NotRequired\[pulumi\.Input\[Optional\[(.*)\]")
# An output twin is the last member of `Union['X', 'XDict', 'outputs.X']`.
_BEFORE_TWIN = b"Dict', '"
_UNION_WITH_TWIN = pattern(
    rb"(?P<kept>Union\['(?:(?P<root>_root_inputs\.)|(?P<module>(?:\w+\.)*))(?P<name>\w+?)(?:Args)?', "
    rb"'[\w.]+Dict'), '(?(root)_root_|(?P=module))outputs\.(?P=name)(?:Result)?'\]"
)
_OUTPUTS_IMPORT = pattern(
    rb"\n(?P<line>from \.+ import "
    rb"(?:outputs as (?=_root_outputs$)|(?P<module>\w+) as (?=_(?P=module)$)|(?=outputs$))(?P<name>\w+))$",
    re.MULTILINE,
)
_RELATIVE_PROVIDER_IMPORT = pattern(rb"\n(from \.+provider import Provider\n)")


def with_annotations(module: bytes, respell: Callable[[bytes], bytes]) -> bytes:
    """Respells annotations, `:param` types, enum bases and decorators. It does not tell strings from code."""
    parts = _LEAD_AND_ANNOTATION.split(module)
    annotations = slice(2, None, 3)  # each follows other text and its lead
    parts[annotations] = map(respell, parts[annotations])
    return b"".join(parts)


def is_among_imports(module: bytes, text: bytes) -> bool:
    return find(module, text, 0, _IMPORTS_END) >= 0


def has_import(module: bytes, lines: bytes) -> bool:
    """Takes whole lines."""
    return module.startswith(lines) or is_among_imports(module, b"\n" + lines)


def needs_import(module: bytes, name: bytes) -> bool:
    """For its code, or for a quoted type."""
    quoted = rb"(?:\[|, |: |-> )'%b\.\w" % re.escape(name)
    return bool(contains(module, b"'%b." % name) and re.search(quoted, module)) or uses_module(module, name)


def builtins_prefix(module: bytes) -> bytes:
    """As its imports have it."""
    imported = (prefix for prefix in (PRIVATE, QUALIFIED) if has_import(module, BUILTINS_IMPORTS[prefix]))
    return next(imported, BARE)


def with_prefix(annotation: bytes, old: bytes, new: bytes, flag: bytes) -> bytes:
    """`flag` is put after a builtin that has some other prefix than `old`."""

    def respelled(match: re.Match[bytes]) -> bytes:
        if match["prefix"] != old:
            return match[0] + flag if match["prefix"] else match[0]
        return match["name"] if match["name"] == b"property" else new + match["name"]

    return _QUOTED_OR_BUILTIN.sub(respelled, annotation) if contains(annotation, QUALIFIED) else annotation


def optional_form(module: bytes) -> bytes | None:
    """Whichever of `OPTIONAL_INSIDE` and `OPTIONAL_OUTSIDE` comes first."""
    places = {form: find(module, b": " + form) for form in (OPTIONAL_INSIDE, OPTIONAL_OUTSIDE)}
    return min((form for form in places if places[form] >= 0), key=places.__getitem__, default=None)


def with_optional_outside(annotation: bytes) -> bytes:
    if annotation.startswith(OPTIONAL_INSIDE):
        return OPTIONAL_OUTSIDE + annotation.removeprefix(OPTIONAL_INSIDE)
    item = _OPTIONAL_ITEM.fullmatch(annotation)
    return b"NotRequired[pulumi.Input[" + item[1] if item else annotation


def has_output_twins(text: bytes) -> bool:
    return contains(text, _BEFORE_TWIN)


def without_output_twins(annotation: bytes) -> bytes:
    if not has_output_twins(annotation):
        return annotation
    return _UNION_WITH_TWIN.sub(lambda union: union["kept"] + b"]", annotation)


def imports_of_twins(module: bytes) -> Iterator[tuple[bytes, bytes]]:
    """Each line that imports what an output twin names, and the name that it binds."""
    for match in _OUTPUTS_IMPORT.finditer(module, 0, _IMPORTS_END):
        if contains(module, _BEFORE_TWIN + match["name"] + b"."):
            yield match["line"] + b"\n", match["name"]


def absolute_provider(package: bytes) -> tuple[bytes, bytes]:
    """The older spelling of a package's own provider, and the line that imports it."""
    return b"'%b.Provider'" % package, b"import %b\n" % package


def relative_provider_import(module: bytes) -> bytes | None:
    match = _RELATIVE_PROVIDER_IMPORT.search(module, 0, _IMPORTS_END)
    return match[1] if match else None
