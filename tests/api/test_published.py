"""The API comparison on published wheels and real schemas."""

import pytest
from support import corpus
from support.providers import corpus_refs
from support.sdks import from_file

from sdkgen.api.compare import compare
from sdkgen.codegen.names.upstream import snake, token_name
from sdkgen.tree import open_tree

pytestmark = pytest.mark.conformance


def report_of(name, old, new, **options):
    trees = (open_tree(corpus.wheel(f"pulumi-{name}=={version}")) for version in (old, new))
    return compare(*trees, **options)


def found_in(report):
    return {(finding.rule, finding.path.partition(".")[2]) for finding in report.findings}


def successors_in(report):
    return {
        (found.rule, found.path.partition(".")[2]): (found.successor.partition(".")[2], found.certain)
        for found in report.findings
        if found.successor
    }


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
    assert (
        successors_in(report).items()
        >= {
            ("property-renamed", "batch.ComputeEnvironment.compute_environment_name"): (
                "batch.ComputeEnvironment.name",
                False,
            ),
            ("deprecated", "s3.BucketV2"): ("s3.Bucket", True),
            ("successor-differs", "s3.BucketV2.loggings"): ("s3.Bucket.logging", True),
        }.items()
    )


def test_an_annotation_that_no_longer_resolves():
    assert ("annotation-unresolved", "local.Command.logging") in found_in(
        report_of("command", "0.10.0", "0.11.0")
    )


def test_nested_dicts_that_stop_type_checking():
    report = report_of("kubernetes", "4.30.0", "4.31.0")
    breaking = [(found.rule, found.effect) for found in report.findings if found.severity == "breaking"]
    assert breaking == [("nested-dicts-rejected", "types")]


@pytest.mark.parametrize(
    ("release", "owner", "old", "new", "certain"),
    [
        (("gcp", "8.41.1", "9.0.0"), "apigee.KeystoresAliasesKeyCertFile", "certs_info", "certs_infos", True),
        (("gcp", "8.41.1", "9.0.0"), "bigtable.TableIamPolicy", "instance", "instance_name", False),
        (("cloudflare", "5.49.1", "6.0.0"), "Zone", "zone", "name", False),
    ],
)
def test_renamed_members(release, owner, old, new, certain):
    assert successors_in(report_of(*release))["property-renamed", f"{owner}.{old}"] == (
        f"{owner}.{new}",
        certain,
    )


def test_azure_native_3():
    report = report_of("azure-native", "2.90.0", "3.0.0")
    successors = successors_in(report)
    assert successors["resource-renamed", "cache.FirewallRule"] == ("redis.FirewallRule", True)
    assert successors["function-renamed", "cache.get_redis"] == ("redis.get_redis", False)
    moved = {
        f"pulumi_azure_native.{new}"
        for (rule, _), (new, _) in successors.items()
        if rule == "resource-renamed"
    }
    assert len(moved) >= 100
    assert any(found.rule == "input-removed" and found.group in moved for found in report.findings)


@pytest.mark.parametrize("entry", corpus.manifest(), ids=lambda entry: entry["wheel"])
def test_a_wheel_and_its_schema_in_the_default_dialect_have_one_api(entry):
    schema = corpus.CORPUS / entry["schema"]
    sdk = from_file(schema, None, corpus_refs(entry["schema"]), entry["version"])
    report = compare(open_tree(corpus.wheel(entry["wheel"])), sdk)
    rules = {
        found.rule for found in report.findings if not found.rule.startswith(("requirement-", "python-"))
    }
    assert rules <= {"dict-conversion-changed", "secret-added", "default-changed"}
    # Upstream leaves out the defaults of a function's inputs, and no others.
    functions = {snake(token_name(token)) for token in sdk.package.functions}
    assert {f.group.rpartition(".")[2] for f in report.findings if f.rule == "default-changed"} <= functions
    assert report.not_compared == ()
