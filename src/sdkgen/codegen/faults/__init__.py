"""Finds the places where an upstream dialect's output is wrong. The default dialect mends all of them."""

from sdkgen.codegen.faults.review import review

__all__ = ["review"]
