"""The example providers in schemas/examples/."""

from support.corpus import ROOT

FOLDER = ROOT / "schemas" / "examples"
SCHEMAS = {path.stem: path for path in sorted(FOLDER.iterdir()) if path.suffix in (".json", ".yaml")}
REFS = {"farmstand": ["orchard-2.0.0"]}


def refs(name):
    """The schemas that an example needs as `--ref`."""
    return [SCHEMAS[other] for other in REFS.get(name, [])]
