"""Every command and format on inputs that no target names, to show what tuning has overlooked."""

import sys
from functools import cache, partial

from benchmarks import inputs
from benchmarks.measuring import Job
from benchmarks.rows import Row, sdkgen
from sdkgen.cli import COMMANDS

RELEASES = {
    "command": ("pulumi-command", "1.1.0", "1.2.1"),
    "cloudflare": ("pulumi-cloudflare", "6.14.0", "6.23.1"),
    "gcp": ("pulumi-gcp", "9.37.1", "10.2.0"),
    "django": ("django", "5.1", "5.2"),
}
RESOURCES = {"command": "local.Command", "cloudflare": "Zone", "gcp": "storage.Bucket"}
DIFFS = {
    "text": [],
    "stat": ["--stat"],
    **{name: ["--format", name] for name in ("patch", "json", "markdown", "html")},
    **{name: [f"--{name}"] for name in ("fold", "api", "audit")},
}
AUDIT_FORMATS = ("text", "json", "markdown", "html")
FINDINGS = (0, 1)


def diff(release, options):
    name, old, new = RELEASES[release]
    job = sdkgen("diff", *inputs.wheels(name, old, new), *options)
    return Row(f"{' '.join(['diff', *options])}, {name} {old} to {new}", job)


def on_wheel(release, command, *options):
    name, _, version = RELEASES[release]
    job = sdkgen(command, *inputs.wheels(name, version), *options, exit_codes=FINDINGS)
    return Row(f"{' '.join([command, *options])}, {name} {version}", job)


def rewrite(release):
    name, _, version = RELEASES[release]
    folder = inputs.unpacked(*inputs.wheels(name, version))
    return Row(
        f"rewrite --check, {name} {version}", sdkgen("rewrite", folder, "--check", exit_codes=FINDINGS)
    )


def on_schema(release, command, in_yaml=False):
    name, _, version = RELEASES[release]
    schema = inputs.extracted(*inputs.wheels(name, version))
    source = inputs.as_yaml(schema) if in_yaml else schema
    if command == "check":
        job = sdkgen("check", source, inputs.generated(schema))
    elif command == "check --lazy":
        job = sdkgen("check", source, inputs.generated(schema, "--lazy"), "--lazy")
    elif command == "validate":
        job = sdkgen("validate", source)
    else:
        job = sdkgen(*command.split(), source, "-o", "out")
    kind = "YAML" if in_yaml else "JSON"
    return Row(
        f"{command}, {source.stat().st_size / 1e6:.2g} MB of {kind} extracted from {name} {version}", job
    )


@cache
def program(release):
    """One resource of the new SDK's, which the old one has too."""
    name = RELEASES[release][0].replace("-", "_")
    (folder := inputs.SCRATCH / f"program-{release}").mkdir()
    text = f"import {name}\n\n{name}.{RESOURCES[release]}('first')\n"
    (folder / "__main__.py").write_text(text, encoding="utf-8")
    return folder


def upgrade(release):
    name, old, new = RELEASES[release]
    old_wheel, wheel = inputs.wheels(name, old, new)
    job = sdkgen("upgrade", program(release), "--from", old_wheel, "--to", wheel, exit_codes=FINDINGS)
    return Row(f"upgrade, {name} {old} to {new}", job)


def slim(release, *options):
    name, _, version = RELEASES[release]
    used = [program(release)] if "--for" in options else []
    job = sdkgen("slim", *inputs.wheels(name, version), "-o", "out", *options, *used)
    return Row(f"{' '.join(['slim', *options])}, {name} {version}", job)


def library(function):
    name, old, new = RELEASES["cloudflare"]
    old_wheel, wheel = inputs.wheels(name, old, new)
    schema = inputs.extracted(wheel)
    arguments = {
        "generate": [schema, "out"],
        "check": [schema, inputs.generated(schema)],
        "validate": [schema],
        "diff": [old_wheel, wheel],
        "rewrite": [inputs.unpacked(wheel)],
        "upgrade": [program("cloudflare")],
        "slim": [wheel, "out"],
    }.get(function, [wheel])
    keywords = f"old={str(old_wheel)!r}, new={str(wheel)!r}" if function == "upgrade" else ""
    call = f"import sdkgen, sys; sdkgen.{function}(*sys.argv[1:], {keywords})"
    return Row(
        f"sdkgen.{function}(), {name} {new}", Job("sdkgen", [[sys.executable, "-c", call, *arguments]])
    )


def _rows_of(release):
    is_sdk = release != "django"
    for name, options in DIFFS.items():
        if is_sdk or name != "audit":
            yield f"diff-{name}", partial(diff, release, options)
    yield "rewrite", partial(rewrite, release)
    if not is_sdk:
        return
    yield "upgrade", partial(upgrade, release)
    for options in ([], ["--wheel"], ["--for"]):
        yield "".join(["slim", *options]).replace("--", "-"), partial(slim, release, *options)
    yield "extract", partial(on_wheel, release, "extract")
    # A report's format costs the same for any clean wheel, so the largest is audited only once.
    for name in AUDIT_FORMATS[:1] if release == "gcp" else AUDIT_FORMATS:
        yield f"audit-{name}", partial(on_wheel, release, "audit", "--format", name)
    for command in (
        "validate",
        "generate",
        "generate --wheel",
        "generate --sdist",
        "generate --lazy",
        "check",
        "check --lazy",
    ):
        yield command.replace(" -", ""), partial(on_schema, release, command)
    if release != "gcp":
        yield "generate-yaml", partial(on_schema, release, "generate", in_yaml=True)


ROWS = {f"survey/{release}/{name}": row for release in RELEASES for name, row in _rows_of(release)}
ROWS |= {f"survey/library/{name}": partial(library, name) for name in COMMANDS}
