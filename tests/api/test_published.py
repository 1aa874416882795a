"""The API comparison on published wheels and real schemas."""

import pytest
from support import corpus
from support.providers import corpus_refs
from support.sdks import from_file

from sdkgen.api.compare import compare
from sdkgen.tree import open_tree

pytestmark = pytest.mark.conformance


def report_of(name, old, new, **options):
    trees = (open_tree(corpus.wheel(f"pulumi-{name}=={version}")) for version in (old, new))
    return compare(*trees, **options)


def found_in(report):
    return {(finding.rule, finding.path.partition(".")[2]) for finding in report.findings}


def test_a_change_of_generator_alone_has_no_finding():
    report = report_of("spotinst", "3.124.0a1753339288", "3.124.0a1753398242")
    assert (report.findings, report.not_compared, report.bump) == ((), (), "none")


def test_harness():
    report = report_of("harness", "0.7.7", "0.8.0")
    rules = [finding.rule for finding in report.findings]
    assert (rules.count("resource-added"), rules.count("function-added")) == (8, 7)
    assert sum(finding.severity != "info" for finding in report.findings) <= 60
    assert found_in(report) >= {
        ("required-input-added", "platform.AzureCloudCostConnectorBillingExportSpecArgs.billing_type"),
        ("input-removed", "platform.get_db_schema.changelog_script"),
        ("input-removed", "platform.get_db_schema.schema_sources"),
        ("input-removed", "platform.GetHarRegistryConfigAuthArgs.user_password"),
        ("positional-shift", "cluster.get_orchestrator_config"),
        ("output-became-optional", "platform.AwsKmsConnector.arn_ref"),
        ("output-became-optional", "platform.HarRegistry.configs"),
        ("output-became-optional", "platform.GetHarRegistryResult.space_ref"),
    }
    assert report == report_of("harness", "0.7.7", "0.8.0", jobs=1)


def test_aws_7():
    report = report_of("aws", "6.83.0", "7.0.0")
    assert report.not_compared == ()
    assert len(report.findings) < 500
    assert found_in(report) >= {
        ("property-renamed", "Provider.assume_role"),
        ("input-removed", "ec2.Eip.vpc"),
        ("resource-removed", "opsworks.Stack"),
        ("single-became-list", "paymentcryptography.Key.key_attributes"),
        ("type-changed", "redshift.Cluster.encrypted"),
    }


@pytest.mark.parametrize("entry", corpus.manifest(), ids=lambda entry: entry["wheel"])
def test_a_wheel_and_its_schema_in_the_default_dialect_have_one_api(entry):
    schema = corpus.CORPUS / entry["schema"]
    sdk = from_file(schema, None, corpus_refs(entry["schema"]), entry["version"])
    report = compare(open_tree(corpus.wheel(entry["wheel"])), sdk)
    assert [found for found in report.findings if not found.rule.startswith("requirement-")] == []
    assert report.not_compared == ()
