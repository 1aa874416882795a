"""Moves Python source from `builtins` to `_builtins`, as upstream's generator did in release 3.185."""

from sdkgen.codemod.refusal import CannotRewrite
from sdkgen.codemod.source import is_generated, predates_builtins, rewrite_source

__all__ = ["CannotRewrite", "is_generated", "predates_builtins", "rewrite_source"]
