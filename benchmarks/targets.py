"""The rows that have a speed target."""

import sys
from functools import partial
from pathlib import Path

from benchmarks import inputs, upgrading
from benchmarks.measuring import Job
from benchmarks.rows import Row, script, sdkgen

PAIRS = {
    "harness": ("pulumi-harness", "0.7.7", "0.8.0"),
    "aws": ("pulumi-aws", "7.0.0", "7.51.1"),
    "aws-major": ("pulumi-aws", "6.83.0", "7.0.0"),
}
LARGEST_PAIR = {"azure-native": ("pulumi-azure-native", "2.90.0", "3.0.0")}  # too slow for the rows of PAIRS
AWS = "pulumi-aws==7.51.1"
AZURE = "pulumi-azure-native==3.29.0"


def _gen_sdk(schema):
    return ["pulumi", "package", "gen-sdk", schema, "--language", "python", "-o", "out"]


def _generate(title, schema, **targets):
    work = f"generate, {title} ({schema.stat().st_size / 1e6:.2g} MB)"
    return Row(work, sdkgen("generate", schema, "-o", "out"), Job("gen-sdk", [_gen_sdk(schema)]), **targets)


def generate_real(name, **targets):
    return _generate(
        name.replace("-", " "), inputs.for_both_generators(inputs.corpus_schema(name)), **targets
    )


def generate_large():
    return _generate("25 copies of spotinst", inputs.large_schema(), at_least=10, aim=12, memory_share=1)


def generate_aws():
    schema = inputs.for_both_generators(inputs.extracted(inputs.wheel(AWS)))
    return _generate("extracted from pulumi-aws 7.51.1", schema, at_least=5)


def wheel_large():
    schema = inputs.large_schema()
    # Without isolation the peer does not wait for setuptools to be downloaded.
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "out/python"]
    job = sdkgen("generate", schema, "-o", "out", "--wheel")
    peer = Job("gen-sdk, build", [_gen_sdk(schema), build])
    return Row("generate --wheel, 25 copies of spotinst", job, peer, at_least=5)


def _pair(pair):
    name, old, new = (PAIRS | LARGEST_PAIR)[pair]
    return f"{name} {old} to {new}", *inputs.wheels(name, old, new)


def diff(pair, *options, **targets):
    title, old, new = _pair(pair)
    unzip = [["unzip", "-q", old, "-d", "old"], ["unzip", "-q", new, "-d", "new"]]
    peer = Job("unzip, git diff", [*unzip, ["git", "diff", "--no-index", "old", "new"]], exit_codes=(0, 1))
    return Row(
        f"{' '.join(['diff', *options])}, {title}", sdkgen("diff", old, new, *options), peer, **targets
    )


def beside_plain_diff(pair, option, within):
    title, old, new = _pair(pair)
    plain = sdkgen("diff", old, new, label="plain diff")
    return Row(f"diff {option}, {title}", sdkgen("diff", old, new, option), plain, within=within)


def html(pair, *shown, most_seconds=2):
    title, old, new = _pair(pair)
    page = inputs.SCRATCH / f"{pair}.html"
    inputs.prepare("diff", old, new, "--format", "html", "-o", page)
    job = Job("Chromium", [script("opening.py", page, *shown)], reports_seconds=True)
    return Row(
        ", at ".join([f"open the HTML report, {title}", *(f"`{path}`" for path in shown)]),
        job,
        most_seconds=most_seconds,
    )


def rewrite(name, version):
    folder = inputs.unpacked(*inputs.wheels(name, version))
    peer = Job("libcst", [script("peers.py", "libcst", folder)])
    return Row(f"rewrite, {name} {version}", sdkgen("rewrite", "work", copies=folder), peer, at_least=5)


def rewrite_memory(name, version):
    folder = inputs.unpacked(*inputs.wheels(name, version))
    return Row(f"rewrite, {name} {version}", sdkgen("rewrite", "work", copies=folder), most_megabytes=250)


def audit(release):
    wheel = inputs.wheel(release)
    peer = Job("ast.parse", [script("peers.py", "ast", inputs.unpacked(wheel))])
    return Row(f"audit, {release.replace('==', ' ')}", _audit(wheel), peer, at_least=2, most_megabytes=1500)


def audit_azure():
    aws, azure = inputs.wheel(AWS), inputs.wheel(AZURE)
    size_ratio = inputs.python_bytes(azure) / inputs.python_bytes(aws)
    work = f"audit, pulumi-azure-native 3.29.0 ({size_ratio:.2f}x the bytes of aws)"
    return Row(work, _audit(azure), _audit(aws, "audit of aws"), within=size_ratio)


def _audit(wheel, label="sdkgen"):
    return sdkgen("audit", wheel, label=label, exit_codes=(0, 1))


def declare():
    def job(label, *options):
        folder = inputs.SCRATCH / f"kiln-{len(options)}"
        inputs.prepare("generate", Path(__file__).with_name("kiln.json"), "-o", folder, *options)
        return Job(label, [script("declaring.py", folder)], reports_seconds=True)

    work = "declare 1,000 resources, each with two nested defaults and a nested secret"
    return Row(work, job("sdkgen"), job("0.1.0's SDK", "--dialect", "sdkgen-0.1.0"), within=1.1)


def help_text():
    peer = Job("import click", [[sys.executable, "-c", "import click"]])
    return Row("--help", sdkgen("--help"), peer, within=1.5)


ROWS = {
    "generate/random": partial(generate_real, "random-4.21.1", at_least=2, aim=2.5),
    "generate/spotinst": partial(generate_real, "spotinst-3.137.0", at_least=3, aim=4),
    "generate/digitalocean": partial(generate_real, "digitalocean-4.76.0", at_least=5, aim=6),
    "generate/large": generate_large,
    "generate/aws": generate_aws,
    "wheel/large": wheel_large,
    "diff/harness": partial(diff, "harness", at_least=1.7, aim=2),
    "diff/aws": partial(diff, "aws", at_least=3.5, aim=4),
    "api/aws": partial(diff, "aws", "--api", at_least=1.5, aim=2.5),
    "api/azure-native": partial(diff, "azure-native", "--api", at_least=3, aim=6),
    **{f"api/{pair}": partial(diff, pair, "--api") for pair in ("aws-major", "harness")},
    **{f"fold/{pair}": partial(beside_plain_diff, pair, "--fold", 2) for pair in PAIRS},
    **{f"html/{pair}": partial(html, pair) for pair in ("harness", "aws")},
    "html/azure-native": partial(html, "azure-native", most_seconds=3),
    "html/largest-change": partial(html, "harness", "pulumi_harness/platform/_inputs.py"),
    "rewrite/spotinst": partial(rewrite, "pulumi-spotinst", "3.124.0a1753339288"),
    "rewrite/harness": partial(rewrite, "pulumi-harness", "0.7.7"),
    "rewrite/cloudflare": partial(rewrite_memory, "pulumi-cloudflare", "6.4.1"),
    "audit/aws": partial(audit, AWS),
    "audit/azure-native": partial(audit, AZURE),
    "audit/per-byte": audit_azure,
    **upgrading.ROWS,
    "declare": declare,
    "help": help_text,
}
