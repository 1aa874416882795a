"""Every rule. Ids are public and never change."""

from sdkgen.api.rules import declarations, handwritten, members, package, types
from sdkgen.api.rules.registry import RULES, judged, note_on

SECTIONS = (declarations, members, types, handwritten, package)

__all__ = ["RULES", "SECTIONS", "judged", "note_on"]
