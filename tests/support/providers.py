"""A small provider to generate and check, and ways to look at a folder."""

import json
import os

from click.testing import CliRunner

from sdkgen.cli import main
from support import corpus

SIZE = {"size": {"type": "integer"}}


def write_schema(path, *tokens, description="Boxes.", **fields):
    """The provider `acme`, with a resource for each `module:Name` of `tokens`."""
    resource = {"description": description, "inputProperties": SIZE, "properties": SIZE}
    document = {
        "name": "acme",
        "description": description,
        "language": {"python": {"pyproject": {"enabled": True}, "respectSchemaVersion": True}},
        "resources": {f"acme:{token}": resource for token in tokens or ("index:Box", "net/v1:Rule")},
    }
    path.write_text(json.dumps(document | fields))
    return path


def corpus_refs(schema):
    """The values of `--ref` for a corpus schema. Wheels stand in for schemas that the corpus lacks."""
    needed = [ref for entry in corpus.manifest() if entry["schema"].endswith(schema) for ref in entry["refs"]]
    lacking = [ref for ref in dict.fromkeys(needed) if ref.startswith(("aws ", "kubernetes 4"))]
    # First, so that they also win over the corpus's old kubernetes where neither has the version wanted.
    return [*(corpus.wheel("pulumi-" + ref.replace(" ", "==")) for ref in lacking), corpus.CORPUS / "refs"]


def snapshot(folder):
    """Each path in `folder` with its bytes, its link's target, or None for a folder."""
    return {
        path.relative_to(folder).as_posix(): (
            os.readlink(path) if path.is_symlink() else None if path.is_dir() else path.read_bytes()
        )
        for path in folder.rglob("*")
    }


def run(*arguments, **keywords):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False, **keywords)
