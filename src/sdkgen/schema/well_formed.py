"""Gives the binder a document whose shape it can rely on."""

from sdkgen.schema.findings import Findings, Spec
from sdkgen.schema.metaschema import holds


def well_formed(document: Spec, findings: Findings) -> Spec:
    """`document`, or if it breaks the metaschema a copy without the faulty values, which are reported."""
    if holds(document):
        return document
    from sdkgen.schema.explaining import without_faults

    return without_faults(document, findings)
