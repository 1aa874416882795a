"""The rows of `upgrade`: beside pyright on the new SDK, and on a project ten times as large."""

import json
import sysconfig
from functools import partial
from pathlib import Path

from benchmarks import inputs
from benchmarks.measuring import Job
from benchmarks.rows import Row, sdkgen

_AWS = """import pulumi
import pulumi_aws as aws


def address(name, **options):
    return aws.ec2.Eip(name, **options)


class Site(pulumi.ComponentResource):
    def __init__(self, name):
        super().__init__("shop:index:Site", name)
        self.bucket = aws.s3.Bucket(name, loggings=[{"target_bucket": "logs"}], tags={"site": name})
        self.role = aws.iam.Role(name, assume_role_policy="{}")
        self.api = aws.apigateway.RestApi(name)
        self.deployment = aws.apigateway.Deployment(name, rest_api=self.api.id, stage_name="live")


sites = [Site(name) for name in ("shop", "blog")]
address("gateway", vpc=True)
aws.ecr.get_authorization_token("123456789012")
pulumi.export("urls", [site.deployment.invoke_url for site in sites])
"""
_CLOUDFLARE = """import pulumi
import pulumi_cloudflare as cloudflare

zone = cloudflare.Zone("shop", account_id="1", zone="example.com")
for name in ("www", "api"):
    cloudflare.Record(name, zone_id=zone.id, name=name, type="A", content="192.0.2.1")
cloudflare.PageRule("cache", zone_id=zone.id, target="example.com/*", actions={"cache_level": "bypass"})
cloudflare.R2Bucket("assets", account_id="1", name="assets")
pulumi.export("servers", zone.name_servers)
"""
_GCP = """import pulumi
import pulumi_gcp as gcp

network = gcp.compute.Network("shop", auto_create_subnetworks=False)
subnet = gcp.compute.Subnetwork("shop", network=network.id, ip_cidr_range="10.0.0.0/8", enable_flow_logs=True)
bucket = gcp.storage.Bucket("assets", location="EU", retention_policy={"retention_period": 60})
gcp.bigtable.TableIamMember("reader", instance="shop", table="orders", role="reader", member="allUsers")
pulumi.export("url", bucket.url)
"""
_UPGRADES = {
    "aws": ("6.83.0", "7.0.0", _AWS),
    "cloudflare": ("5.49.1", "6.0.0", _CLOUDFLARE),
    "gcp": ("8.41.1", "9.0.0", _GCP),
}
_COPIES_IN_A_FILE = 10


def _upgrade(provider, folder, label="sdkgen"):
    old, new = inputs.wheels(f"pulumi-{provider}", *_UPGRADES[provider][:2])
    return sdkgen("upgrade", folder, "--from", old, "--to", new, label=label, exit_codes=(1,))


def beside_pyright(provider):
    old, new, program = _UPGRADES[provider]
    (folder := inputs.SCRATCH / f"upgrade-{provider}").mkdir()
    (folder / "__main__.py").write_text(program, encoding="utf-8")
    installed = inputs.unpacked(*inputs.wheels(f"pulumi-{provider}", new))
    settings = {"extraPaths": [str(installed), sysconfig.get_path("purelib")]}
    (folder / "pyrightconfig.json").write_text(json.dumps(settings), encoding="utf-8")
    peer = Job("pyright", [[Path(sysconfig.get_path("scripts"), "pyright"), "-p", folder]], exit_codes=(0, 1))
    work = f"upgrade, pulumi-{provider} {old} to {new}"
    return Row(work, _upgrade(provider, folder), peer, at_least=8, aim=20, most_megabytes=200)


def _project(lines):
    text = _AWS * _COPIES_IN_A_FILE
    (folder := inputs.SCRATCH / f"upgrade-{lines}").mkdir()
    for number in range(lines // text.count("\n")):
        (folder / f"part_{number}.py").write_text(text, encoding="utf-8")
    return folder


def ten_times_the_lines():
    large, small = (_upgrade("aws", _project(lines), f"{lines:,} lines") for lines in (100_000, 10_000))
    return Row("upgrade, a project of 100,000 lines", large, small, within=12)


ROWS = {
    **{f"upgrade/{provider}": partial(beside_pyright, provider) for provider in _UPGRADES},
    "upgrade/lines": ten_times_the_lines,
}
