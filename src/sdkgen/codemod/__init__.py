"""Moves Python source from `builtins` to `_builtins`, as upstream's generator did in release 3.185."""

from sdkgen.codemod.refusal import CannotRewrite
from sdkgen.codemod.source import predates_builtins, rewrite_source

__all__ = ["CannotRewrite", "predates_builtins", "rewrite_source"]
