"""Every rule. Ids are public and never change."""

from sdkgen.api.rules import declarations, handwritten, members, package, types
from sdkgen.api.rules.registry import PACKAGE, RULES, RULES_ON, Note, Rule

SECTIONS = (declarations, members, types, handwritten, package)

__all__ = ["PACKAGE", "RULES", "RULES_ON", "SECTIONS", "Note", "Rule"]
