"""Pairs the files of two trees and finds the lines that differ, as git does."""

from sdkgen.linediff.files import compare_file
from sdkgen.linediff.results import FileDiff, Folded, Hunk

__all__ = ["FileDiff", "Folded", "Hunk", "compare_file"]
