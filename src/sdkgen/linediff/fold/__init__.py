"""Hides what a change of generator did, and counts it by rule.

Each rule rewrites one side to the other's form, and the rewritten texts are compared. So a line disappears
only if the rewrites explain every byte of it. What is left is shown as it stands in the real files.
"""

from sdkgen.linediff.fold.folding import Folding

__all__ = ["Folding"]
