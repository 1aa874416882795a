"""Every rule. Ids are public and never change."""

from sdkgen.api.rules import declarations, handwritten, members, package, reach, types
from sdkgen.api.rules.registry import RULES, judged, note_on

SECTIONS = (declarations, members, types, reach, handwritten, package)

__all__ = ["RULES", "SECTIONS", "judged", "note_on"]
