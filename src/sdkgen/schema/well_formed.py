"""Gives the binder a document whose shape it can rely on."""

from sdkgen.schema.findings import Findings, Spec
from sdkgen.schema.keys import with_entries_respelled, with_head_respelled
from sdkgen.schema.metaschema import holds, is_exact


def well_formed(document: Spec, findings: Findings) -> Spec:
    """A copy with its keys spelt as in the metaschema, and without faulty values, which are reported."""
    document = with_head_respelled(document, findings)
    if is_exact(document):  # the one pass that a clean schema pays for
        return document
    document = with_entries_respelled(document, findings)
    if holds(document):
        return document
    from sdkgen.schema.explaining import without_faults

    return without_faults(document, findings)
