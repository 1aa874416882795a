"""What a program gains from `sdkgen slim`, beside the published SDK."""

import shutil
import subprocess
import sys
from functools import cache, partial
from pathlib import Path

from benchmarks import inputs
from benchmarks.measuring import Job
from benchmarks.rows import Row, script, sdkgen

VERSIONS = {"aws": "7.51.1", "gcp": "10.2.0", "cloudflare": "6.23.1"}
PIP_INSTALL = [sys.executable, "-m", "pip", "install", "-q", "--no-deps", "--no-index", "--target"]


def _program(name):
    return Path(__file__).with_name("programs") / f"{name}.py"


@cache
def _wheel(name, kind):
    """`kind` is `published`, `lazy`, or `used` for only what the program uses."""
    published = inputs.wheel(f"pulumi-{name}=={VERSIONS[name]}")
    if kind == "published":
        return published
    folder = inputs.SCRATCH / f"{name}-{kind}"
    inputs.prepare(
        "slim", published, "-o", folder, "--wheel", *(["--for", _program(name)] * (kind == "used"))
    )
    return next(folder.glob("*.whl"))


@cache
def _installed(name, kind, purpose):
    folder = inputs.SCRATCH / f"{name}-{kind}-{purpose}"
    shutil.unpack_archive(_wheel(name, kind), folder, "zip")
    return folder


def start(name, bytecode, **targets):
    def job(kind):
        step = script("starting.py", _program(name), _installed(name, kind, bytecode), bytecode)
        if bytecode == "cached":
            subprocess.run(step, check=True, capture_output=True)
        return Job(kind, [step], reports_seconds=True)

    without = ", without bytecode" if bytecode == "source" else ""
    return Row(f"Start-up{without}, CPU, {name} {VERSIONS[name]}", job("lazy"), job("published"), **targets)


@cache
def _python_with(kind):
    """One that finds aws as an installed package, and the runtime where this one does."""
    folder = inputs.SCRATCH / f"environment-{kind}"
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder], check=True)
    (site,) = folder.glob("lib/*/site-packages")
    paths = [_installed("aws", kind, "checked"), *(path for path in sys.path if path.endswith("-packages"))]
    (site / "paths.pth").write_text("".join(f"{path}\n" for path in paths))
    return folder / "bin" / "python"


def type_check(checker, option, **targets):
    def job(kind):
        return Job(kind, [[sys.executable, "-m", checker, option, _python_with(kind), _program("aws")]])

    return Row(f"Cold {checker}, only what is used of aws", job("used"), job("published"), **targets)


def install(kind, share, **targets):
    ours, published = (
        Job(each, [[*PIP_INSTALL, "site", _wheel("aws", each)]]) for each in (kind, "published")
    )
    return Row(f"pip install, {share} of aws", ours, published, **targets)


def make():
    published = _wheel("aws", "published")
    job, audit = sdkgen("slim", published, "-o", "out"), sdkgen("audit", published, label="audit")
    return Row("slim, all of aws", job, audit, within=1)


ROWS = {
    "slim/start/aws": partial(start, "aws", "cached", at_least=5, aim=10),
    "slim/start/gcp": partial(start, "gcp", "cached", at_least=5, aim=10),
    "slim/start/cloudflare": partial(start, "cloudflare", "cached", at_least=15, aim=40),
    "slim/source/aws": partial(start, "aws", "source", at_least=5, aim=10),
    "slim/source/cloudflare": partial(start, "cloudflare", "source", at_least=20, aim=50),
    "slim/mypy": partial(type_check, "mypy", "--python-executable", at_least=10, aim=15),
    "slim/pyright": partial(type_check, "pyright", "--pythonpath", at_least=2.5, aim=4),
    "slim/install/used": partial(install, "used", "only what is used", at_least=10, aim=15),
    "slim/install/all": partial(install, "lazy", "all", within=1.2),
    "slim/make": make,
}
