"""Development tasks. `nox -l` lists them; docs/contributing.md says what each needs."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

import nox

ROOT = Path(__file__).parent
GOLDEN = sorted(settings.parent for settings in ROOT.glob("golden/*/sdkgen.toml"))
PULUMI_RELEASE = "3.125.0"
NEWEST_PYTHON = "3.14"

nox.options.sessions = ["lint", "tests"]
nox.options.reuse_existing_virtualenvs = True
nox.options.error_on_missing_interpreters = False


def _pytest(session, *arguments, extras="test"):
    session.install("-e", f".[{extras}]")
    session.run("pytest", "-q", *arguments, *session.posargs)


def _from_conda_forge(session, folder, program, *packages):
    """The path of `program`, from conda-forge unless it is on PATH already."""
    if found := shutil.which(program):
        return Path(found)
    prefix = session.cache_dir.absolute() / folder
    if not (prefix / "bin" / program).exists():
        if not shutil.which("micromamba"):
            session.error(f"put `{program}` on PATH, or `micromamba` so that it can be installed")
        session.run(
            "micromamba", "create", "-q", "-y", "-p", prefix, "-c", "conda-forge", *packages, external=True
        )
    return prefix / "bin" / program


def _put_on_path(session, *programs):
    session.env["PATH"] = os.pathsep.join([os.environ["PATH"], *(str(path.parent) for path in programs)])


def _provide_pulumi(session):
    packages = [f"pulumi-core={PULUMI_RELEASE}", "pulumi-sdk-python"]
    _put_on_path(session, _from_conda_forge(session, f"pulumi-{PULUMI_RELEASE}", "pulumi", *packages))


def _tests_with_uv(session, python, resolution):
    """The quick tests, in a fresh environment. `resolution` applies only to sdkgen's own requirements."""
    session.install("uv")
    with tempfile.TemporaryDirectory() as folder:
        venv, pins = Path(folder, "venv"), Path(folder, "pins.txt")
        session.run("uv", "venv", "-q", "--seed", "--python", python, venv)
        options = ["-q", "--python", venv]
        resolving = ["--no-deps", "--resolution", resolution, "pyproject.toml"]
        session.run("uv", "pip", "compile", *options, *resolving, "-o", pins)
        session.run("uv", "pip", "install", *options, "-e", ".[test]", "-c", pins)
        pytest = venv / ("Scripts" if os.name == "nt" else "bin") / "pytest"
        session.run(pytest, "-q", "-n", "auto", *session.posargs, external=True)


@nox.session
def tests(session):
    """Run the quick tests, which need no network."""
    _pytest(session, "-n", "auto")


@nox.session(python=["3.11", "3.12", "3.13"])
def pythons(session):
    """Run the quick tests on each of these Pythons that is installed."""
    _pytest(session, "-n", "auto")


@nox.session
def lowest(session):
    """Run the quick tests on the lowest versions that sdkgen declares for its libraries."""
    _tests_with_uv(session, sys.executable, "lowest-direct")


@nox.session
def newest_python(session):
    """Run the quick tests on the newest Python that sdkgen supports."""
    name = f"python{NEWEST_PYTHON}"
    _tests_with_uv(session, _from_conda_forge(session, name, name, f"python={NEWEST_PYTHON}"), "highest")


@nox.session
def action(session):
    """Lint the GitHub Action and the manual's workflows, and let the action install sdkgen."""
    _put_on_path(
        session, *(_from_conda_forge(session, name, name, name) for name in ("actionlint", "shellcheck"))
    )
    _pytest(session, "-m", "action")


@nox.session
def oldest_runtime(session):
    """Run generated SDKs on the oldest `pulumi` that they allow."""
    session.install("-e", ".[test]")
    ask = "from sdkgen.dialects import dialect_for; print(dialect_for().pulumi_floor)"
    session.install("pulumi==" + session.run("python", "-c", ask, silent=True).strip())
    # Not the examples: a parameterized package requires a later release.
    tests = ["tests/sdk", "tests/project/test_submodules.py", "tests/project/test_plugin_version.py"]
    session.run("pytest", "-q", "-n", "auto", *tests, *session.posargs)


@nox.session
def lint(session):
    """Check style, formatting, types and layers."""
    session.install("-e", ".[dev]")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("mypy", "--strict", "src")
    session.run("lint-imports")


@nox.session
def conformance(session):
    """Compare with published wheels, which are downloaded, and the corpus in ../shared."""
    _pytest(session, "-n", "auto", "-m", "conformance")


@nox.session
def typecheck(session):
    """Check generated SDKs, and programs that use them, with mypy and pyright."""
    _pytest(session, "-m", "typecheck", extras="test,typecheck")


@nox.session
def engine(session):
    """Deploy with a generated SDK and the real Pulumi engine."""
    _provide_pulumi(session)
    _pytest(session, "-m", "engine")


@nox.session
def browser(session):
    """Test the HTML reports in the `chromium` and the `firefox-esr` or `firefox` on PATH."""
    _pytest(session, "-m", "browser", extras="test,browser")


@nox.session
def golden(session):
    """Regenerate golden/, or with `-- check` only compare."""
    session.install("-e", ".")
    for folder in GOLDEN:
        with session.chdir(folder):
            session.run("sdkgen", *session.posargs or ["generate"])


@nox.session(reuse_venv=False)
@nox.parametrize("source", ["wheel", "git"], ids=["wheel", "git"])
def install(session, source):
    """Install sdkgen as a user would, and run the main job outside the checkout."""
    with tempfile.TemporaryDirectory() as folder, session.chdir(folder):
        if source == "wheel":
            session.install("build")
            session.run("python", "-m", "build", "--outdir", "dist", ROOT, silent=True)  # by way of the sdist
            session.install(*map(str, Path("dist").glob("*.whl")))
        else:
            session.install(f"git+{ROOT.as_uri()}")
        ask = "from sdkgen.support.data import data_folder; print(data_folder('schemas'))"
        examples = Path(session.run("python", "-c", ask, silent=True).strip()) / "examples"
        if not examples.is_relative_to(session.virtualenv.location):
            session.error(f"the installed sdkgen reads {examples}")
        for version in ("1.0.0", "2.0.0"):
            session.run("sdkgen", "generate", examples / f"orchard-{version}.json", "-o", version)
            session.run("sdkgen", "diff", version, ROOT / f"golden/orchard-{version}/sdk", "--fail-on", "any")
        for options in ([], ["--api"], ["--format", "html"]):
            report = session.run("sdkgen", "diff", "1.0.0", "2.0.0", *options, silent=True)
            if "scarecrow" not in report.lower():
                session.error(f"the diff does not show the removed resource:\n{report}")
        Path("program.py").write_text("import pulumi_orchard as orchard\norchard.Tree('gala')\n")
        slim = ["sdkgen", "slim", "1.0.0", "-o", "slim", "--for", "program.py"]
        session.run(*slim)
        session.run(*slim, "--check")
        session.run("sdkgen", "audit", "slim", silent=True)
        session.install("--no-deps", "--target", "site", "./slim")
        if b"left_out" not in Path("site/pulumi_orchard/slim.json").read_bytes():
            session.error("the installed slim SDK does not say what it lacks")
        Path("program.py").write_text("import pulumi_orchard\nfrom pulumi_orchard import Scarecrow\n")
        upgrade = ["sdkgen", "upgrade", "program.py", "--from", "1.0.0", "--to", "2.0.0"]
        if "program.py:2:" not in (report := session.run(*upgrade, silent=True, success_codes=[1])):
            session.error(f"upgrade does not find the removed resource:\n{report}")
        session.run(*upgrade, "--fix", "--unsafe")
        if "Scarecrow" in Path("program.py").read_text():
            session.error("upgrade does not remove the unused import")
        session.env.update(PIP_NO_INDEX="1", PIP_FIND_LINKS="wheels", SDKGEN_CACHE_DIR="cache")
        session.run("sdkgen", "generate", examples / "orchard-2.0.0.json", "-o", "wheels", "--wheel")
        session.run(*upgrade[:-1], "pulumi-orchard==latest")


@nox.session
def bench(session):
    """Time sdkgen beside its peers. `-- --list` names the rows, and `-- NAME...` selects some."""
    _provide_pulumi(session)
    session.install(".[bench]")
    session.run("python", "-m", "benchmarks", *session.posargs)
