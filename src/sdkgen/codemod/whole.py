"""The codemod itself: libcst reads a whole module, and its scopes decide each edit."""

import re
from functools import cached_property

import libcst as cst
from libcst import metadata

from sdkgen.codemod.docstrings import MODULE_IN_TYPE, with_private_types
from sdkgen.codemod.engine import Splice, parse, spliced
from sdkgen.codemod.mentions import WORD, BuiltinMention, MentionRole, find_mentions
from sdkgen.codemod.quoted import Quoted, is_builtin_class, read_quoted
from sdkgen.codemod.refusal import CannotRewrite
from sdkgen.codemod.string_uses import StringUses, Use

_LINE_END = re.compile(r"\r\n|\r|\n")
_LINE_OF_IMPORT_COPY = re.compile(r"(?<![^\r\n])import copy(?:\r\n|\r|\n|\Z)")
_BUILTINS_AS_VARIABLE = re.compile(r"(?<![\w.])builtins\b")
_COPY_IN_TEXT = {
    MentionRole.LOOKED_UP: re.compile(r"(?<![\w.])copy\b"),
    MentionRole.STRING: re.compile(r"(?<![\w.])copy\.\w"),
}
_MODULE_ALONE = re.compile(r"""\w?(["']+)builtins\1""")  # as a property of that name has it


def rewrite_module(text: str, generated: bool, keep_name: bool = False, is_excerpt: bool = False) -> str:
    try:
        codemod = _Codemod(text, parse(text))
        if is_excerpt and codemod.strings:
            raise CannotRewrite("what a string is for depends on the rest of the module")
        edits = codemod.edits(generated, keep_name)
    except RecursionError:
        raise CannotRewrite("an expression is nested too deeply for libcst") from None
    return spliced(text, sorted(edits))


class _Codemod:
    def __init__(self, text: str, module: cst.Module) -> None:
        self._text = text
        self._word_offsets = [match.start() for match in WORD.finditer(text)]
        self._mentions = find_mentions(module)
        self._wrapper = metadata.MetadataWrapper(module, unsafe_skip_copy=True)
        self._scopes = self._wrapper.resolve(metadata.ScopeProvider)
        self._accesses: dict[cst.CSTNode, metadata.Access] = {
            access.node: access for scope in set(self._scopes.values()) if scope for access in scope.accesses
        }
        self._declarations = {mention.node for mention in self._in_role(MentionRole.DECLARATION)}
        self._record_captures()
        # In a class body the import makes an attribute, which other code may read.
        self._imports = [
            mention
            for mention in self._in_role(MentionRole.IMPORT)
            if mention.text == "builtins" and not isinstance(self._scope(mention), metadata.ClassScope)
        ]
        self._import_statements = {mention.parents[1] for mention in self._imports}
        self.strings = [
            mention for mention in self._in_role(MentionRole.STRING) if _may_name_the_module(mention)
        ]

    def edits(self, generated: bool, keep_name: bool) -> list[Splice]:
        if not self._imports:
            return []
        self._refuse_clashes()
        uses = {mention: self._use(mention) for mention in self.strings}
        edits = [self._replace(mention, new) for mention in self._mentions if (new := self._new(mention))]
        edits += [
            self._replace(mention, MODULE_IN_TYPE.sub("_builtins", mention.text))
            for mention, use in uses.items()
            if use is Use.TYPE
        ]
        edits += self._new_imports(keep_name or Use.UNKNOWN in uses.values())
        return edits + self._unused_copy() if generated else edits

    def _new(self, mention: BuiltinMention) -> str | None:
        text = mention.text
        match mention.role, text:
            case MentionRole.NAME | MentionRole.DECORATOR, "builtins" if self._reads_the_module(mention):
                return "_builtins"
            case MentionRole.DECORATOR, "property" if self._is_builtin_property(mention):
                return "_builtins.property"
            case MentionRole.DOCSTRING, _ if self._are_the_import(self._bound(self._scope(mention).globals)):
                return with_private_types(text)
        return None

    def _new_imports(self, keep_name: bool) -> list[Splice]:
        if not keep_name:
            return [self._replace(mention, "builtins as _builtins") for mention in self._imports]
        return [
            self._replace(mention, "builtins, builtins as _builtins")
            for mention in self._imports
            if not _imports_private_name(mention.parents[1])
        ]

    def _use(self, mention: BuiltinMention) -> Use:
        """TYPE if the string is to be rewritten, UNKNOWN if it stays and may need the old name."""
        literal = _whole_literal(mention)
        source = self._wrapper.module.code_for_node(literal)
        quoted = read_quoted(source)
        use = self._string_uses.use(literal)
        if use is Use.VALUE or (quoted and not quoted.attributes and use is Use.TYPE):
            return Use.VALUE
        sees_the_module = self._sees_the_module(mention)
        if use is Use.TYPE and sees_the_module and quoted and self._is_plain_type(quoted, source, literal):
            return Use.TYPE
        may_be_evaluated = use is Use.TYPE or (quoted and quoted.may_be_a_type) or self._evaluates_text
        # `typing` looks a name up in the module, whatever hides it where the string stands.
        is_imported = sees_the_module or self._are_the_import(self._bound(self._scope(mention).globals))
        return Use.UNKNOWN if may_be_evaluated and is_imported else Use.VALUE

    def _is_plain_type(self, quoted: Quoted, source: str, literal: cst.CSTNode) -> bool:
        """Whether each `builtins.` in the text is a use of the module, and there is no other."""
        if quoted.has_inner_mention and (
            quoted.has_call or any(self._string_uses.takes_values(name, literal) for name in quoted.generics)
        ):
            return False
        return len(MODULE_IN_TYPE.findall(source)) == len(quoted.attributes)

    @cached_property
    def _string_uses(self) -> StringUses:
        return StringUses(self._wrapper)

    @cached_property
    def _evaluates_text(self) -> bool:
        return any(isinstance(node, cst.Name) and node.value in ("eval", "exec") for node in self._accesses)

    def _refuse_clashes(self) -> None:
        for mention in self._imports:
            if not self._are_the_import(self._bound(self._scope(mention))):
                raise self._refusal(mention, "`builtins` is also bound to something other than this import")
        for mention in self._mentions:
            text = mention.text
            if text == "_builtins" and self._is_other_private_name(mention):
                raise self._refusal(mention, "`_builtins` already means something else")
            if not _BUILTINS_AS_VARIABLE.search(text) or not self._sees_the_module(mention):
                continue
            if mention.role is MentionRole.REDIRECT:
                raise self._refusal(mention, "`builtins` is deleted, or declared global or nonlocal")
            if mention.role is MentionRole.LOOKED_UP or (
                mention.role is MentionRole.ECHO and mention.node in self._accesses
            ):
                raise self._refusal(mention, "the name `builtins` is used as text when the module runs")

    def _is_other_private_name(self, mention: BuiltinMention) -> bool:
        match mention.parents:
            case [cst.AsName(), cst.ImportAlias(name=cst.Name("builtins")), cst.Import() as statement, *_]:
                is_global = isinstance(self._scope(mention), metadata.GlobalScope)
                return not is_global and statement not in self._import_statements
            case [cst.Attribute(attr=label) | cst.Arg(keyword=label), *_] if label is mention.node:
                return False
        bindings = self._scope(mention)["_builtins"]
        return bool(bindings) != (mention.node in self._accesses)  # binds it, or reads an unknown one

    def _reads_the_module(self, mention: BuiltinMention) -> bool:
        return mention.node in self._accesses and self._sees_the_module(mention)

    def _sees_the_module(self, mention: BuiltinMention) -> bool:
        bindings = self._visible(mention, "builtins")
        scope = self._scope(mention)
        if isinstance(scope, metadata.ClassScope) and _is_type_hidden_by_method(mention, bindings):
            bindings = self._bound(scope.globals)
        return self._are_the_import(bindings)

    def _is_builtin_property(self, mention: BuiltinMention) -> bool:
        # An import under `if` or `try`, or further down, may not have run when the decorator does.
        imported = any(_is_top_level(found) and found.place < mention.place for found in self._imports)
        return imported and not self._visible(mention, "property")

    def _unused_copy(self) -> list[Splice]:
        for mention in self._mentions:
            text = mention.text
            read = mention.node in self._accesses or mention.role is MentionRole.REDIRECT
            if text == "copy" and read:
                if self._visible(mention, "copy") & self._bound(self._scope(mention).globals, "copy"):
                    return []
            elif mention.role in _COPY_IN_TEXT and _COPY_IN_TEXT[mention.role].search(text):
                return []
        lines = (
            _LINE_OF_IMPORT_COPY.match(self._text, self._word_offsets[mention.place] - len("import "))
            for mention in self._in_role(MentionRole.IMPORT)
            if _is_top_level(mention)
        )
        return [(line.start(), line.end(), "") for line in lines if line]

    def _visible(self, mention: BuiltinMention, name: str) -> set[cst.CSTNode]:
        """The nodes that may have bound `name`, as seen from `mention`."""
        scope = self._scope(mention)
        bindings = self._bound(scope, name)
        if isinstance(scope, metadata.ClassScope) and scope.assignments[name]:
            # A class body runs from the top, and falls back on the module until it binds the name itself.
            access = self._accesses.get(mention.node)
            earlier = (
                {found.node for found in access.referents if isinstance(found, metadata.Assignment)}
                if access
                else bindings
            )
            return (bindings & earlier) - self._declarations or self._bound(scope.globals, name)
        return bindings

    def _bound(self, scope: metadata.Scope, name: str = "builtins") -> set[cst.CSTNode]:
        return {found.node for found in scope[name] if isinstance(found, metadata.Assignment)}

    def _are_the_import(self, bindings: set[cst.CSTNode]) -> bool:
        return bool(bindings) and bindings <= self._import_statements

    def _record_captures(self) -> None:
        """libcst misses names bound by patterns, and keeps those of `:=` inside a comprehension."""
        for mention in self._in_role(MentionRole.CAPTURE):
            scope = self._scope(mention)
            while isinstance(scope, metadata.ComprehensionScope):
                scope = scope.parent
            scope.record_assignment(mention.text, mention.node)
            self._accesses.pop(mention.node, None)

    def _scope(self, mention: BuiltinMention) -> metadata.Scope:
        return next(scope for node in (mention.node, *mention.parents) if (scope := self._scopes.get(node)))

    def _in_role(self, role: MentionRole) -> list[BuiltinMention]:
        return [mention for mention in self._mentions if mention.role is role]

    def _replace(self, mention: BuiltinMention, new: str) -> Splice:
        old = mention.text
        start = self._word_offsets[mention.place] - next(WORD.finditer(old)).start()
        if not self._text.startswith(old, start):
            raise self._refusal(mention, "libcst read this line differently from how it is written")
        return start, start + len(old), new

    def _refusal(self, mention: BuiltinMention, reason: str) -> CannotRewrite:
        line_ends = _LINE_END.findall(self._text, 0, self._word_offsets[mention.place])
        return CannotRewrite(reason, len(line_ends) + 1)


def _is_top_level(statement: BuiltinMention) -> bool:
    return isinstance(statement.parents[3], cst.Module)  # above the alias, the import and its line


def _imports_private_name(statement: cst.CSTNode) -> bool:
    aliases = cst.ensure_type(statement, cst.Import).names
    return any(alias.evaluated_alias == "_builtins" for alias in aliases)


def _may_name_the_module(string: BuiltinMention) -> bool:
    is_whole = _whole_literal(string) is string.node
    return "builtins" in string.text.replace("_builtins", "") and not (
        is_whole and _MODULE_ALONE.fullmatch(string.text)
    )


def _whole_literal(string: BuiltinMention) -> cst.CSTNode:
    """A mention may be one part of `"a" "b"` or of an f-string."""
    literal = string.node
    for parent in string.parents:
        if not isinstance(parent, cst.ConcatenatedString | cst.FormattedString):
            break
        literal = parent
    return literal


def _is_type_hidden_by_method(mention: BuiltinMention, bindings: set[cst.CSTNode]) -> bool:
    """`builtins.str` below `def builtins` means the module. That it fails today is what the rewrite mends."""
    if not all(isinstance(binding, cst.FunctionDef) for binding in bindings):
        return False
    parent = mention.parents[0]
    names_a_builtin = isinstance(parent, cst.Attribute) and is_builtin_class(parent.attr.value)
    return names_a_builtin or mention.role is MentionRole.STRING
