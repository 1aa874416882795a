"""Extract and audit on published wheels."""

import json
import re
from random import Random

import pytest
from support import corpus
from support.providers import corpus_refs
from support.running import write_tree
from support.sdks import from_file
from support.tampering import as_wheel, tamper

import sdkgen
from sdkgen.report.diff_text import diff_text
from sdkgen.tree import open_tree

pytestmark = pytest.mark.conformance

HARNESS = ["pulumi-harness==0.7.7", "pulumi-harness==0.8.0"]
LARGEST = ["pulumi-aws==7.51.1", "pulumi-azure-native==3.29.0"]
PARAMETERIZED = ["pulumi-verda==1.1.4", "pulumi-nebius==0.6.73"]  # one of each `get_package`
# Of the dialects 3.160, 3.163 and 3.233, which the corpus lacks.
DIALECTS = {
    "pulumi-hcloud==1.22.1": "3.160",
    "pulumi-vault==6.7.1": "3.163",
    "pulumi-hcloud==1.35.0": "3.233",
}
ENTRIES = {entry["wheel"]: entry for entry in corpus.manifest()}
ROW = re.compile(r"^(?: *\d+\. )?(pulumi_harness/\S.* \+\d+ -\d+)$", re.MULTILINE)


def refs_of(requirement):
    return corpus_refs(ENTRIES[requirement]["schema"]) if requirement in ENTRIES else [corpus.CORPUS / "refs"]


def regenerated(requirement, folder):
    """From the schema's file and the options alone."""
    extracted = sdkgen.extract(corpus.wheel(requirement))
    schema = folder / f"{requirement}.json"
    schema.write_text(json.dumps(extracted.schema))
    version = extracted.version or None
    return from_file(schema, extracted.dialect, refs_of(requirement), version, tool_name=extracted.tool_name)


def modules(tree):
    return {path for path in tree if path.endswith((".py", ".pyi")) and not path.endswith("/_utilities.py")}


@pytest.mark.parametrize("requirement", [*ENTRIES, *HARNESS, *PARAMETERIZED, *DIALECTS, *LARGEST])
def test_comes_back_and_audits_clean(requirement, tmp_path):
    published, sdk = open_tree(corpus.wheel(requirement)), regenerated(requirement, tmp_path)
    assert modules(sdk) - {"setup.py"} == modules(published)
    assert [path for path in modules(published) if sdk[path] != published[path]] == []

    audit = sdkgen.audit(published)
    assert [file.path for file in audit.findings] == []
    assert audit.counts["known"] == 1
    assert audit.dialect == DIALECTS.get(requirement, audit.dialect)


@pytest.mark.parametrize("requirement", ["pulumi-hcloud==1.15.0", "pulumi-hcloud==1.21.1"])
def test_an_sdk_older_than_every_dialect(requirement):
    audit = sdkgen.audit(corpus.wheel(requirement))
    assert not audit.clean
    assert ["before 3.143" in warning.message for warning in audit.warnings] == [True]


def test_the_fallback_for_the_download_url_is_no_constant():
    files, path = dict(open_tree(corpus.wheel("pulumi-nebius==0.6.73"))), "pulumi_nebius/_utilities.py"
    files[path] = files[path].replace(b'_url() or ""', b'_url() or "https://plugins.test"')
    assert [file.path for file in sdkgen.audit(as_wheel(files)).findings] == [path]


@pytest.mark.parametrize(
    "requirement", [name for name, entry in ENTRIES.items() if entry["match"] == "bytes"]
)
def test_audits_clean_against_its_own_schema(requirement):
    schema = corpus.CORPUS / ENTRIES[requirement]["schema"]
    assert sdkgen.audit(corpus.wheel(requirement), schema=schema, refs=refs_of(requirement)).findings == []


def test_kubernetes_has_hand_written_and_stale_modules():
    audit = sdkgen.audit(corpus.wheel("pulumi-kubernetes==4.34.2"))
    assert {file.path.partition("/")[2]: file.status for file in audit.findings} == dict.fromkeys(
        [
            "apiextensions/CustomResource.py",
            "apiextensions/CustomResourcePatch.py",
            "helm/v3/helm.py",
            "kustomize/kustomize.py",
            "yaml/yaml.py",
            "_tables.py",  # these two were left behind by a far older generator
            "outputs.py",
        ],
        "handwritten",
    )


def test_the_harness_page_from_schemas_alone(tmp_path):
    old, new = (write_tree(regenerated(name, tmp_path), tmp_path / name[-5:]) for name in HARNESS)
    changes = sdkgen.diff(old, new, exclude=["_utilities.py"])  # ours records the version
    ours = b"".join(diff_text(changes, stat=True)).decode()
    page = (corpus.SHARED / "diff-pages" / "harness-0.7.7-to-0.8.0.txt").read_text("utf-8")
    assert ROW.findall(ours) == ROW.findall(page.partition("\n@@ ")[0])
    assert len(ROW.findall(ours)) > 340


@pytest.mark.parametrize(
    "requirement",
    ["pulumi-command==1.2.1", "pulumi-tls==5.1.1", "pulumi-eks==4.3.0", "pulumiverse-gandi==2.3.2"],
)
def test_one_edit_is_blamed_on_its_file_alone(requirement):
    files = dict(open_tree(corpus.wheel(requirement)))
    for seed in range(300):
        path, content = tamper(files, Random(seed))
        audit = sdkgen.audit(as_wheel(files | {path: content}))
        assert [file.path for file in audit.findings] == [path], seed


def test_two_types_may_share_a_class_name():
    assert sdkgen.audit(corpus.wheel("pulumiverse-talos==0.8.1")).findings == []
