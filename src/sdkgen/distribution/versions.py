"""Converts between a provider's semantic version and its SDK's Python version."""

import re
from typing import TYPE_CHECKING

from sdkgen.dialects import Dialect, dialect_for
from sdkgen.support.errors import Problem, SdkgenError

if TYPE_CHECKING:
    from packaging.specifiers import SpecifierSet

_NUMBER = r"(?:0|[1-9][0-9]*)"
_IDENTIFIER = rf"(?:{_NUMBER}|[0-9]*[A-Za-z-][0-9A-Za-z-]*)"
_SEMVER = (
    rf"({_NUMBER}\.{_NUMBER}\.{_NUMBER})"
    rf"(?:-({_IDENTIFIER}(?:\.{_IDENTIFIER})*))?"
    r"(?:\+([0-9A-Za-z-]+(?:\.[0-9A-Za-z-]+)*))?"
)
_STAGES = {"a": "alpha", "b": "beta", "rc": "rc"}
_PYTHON_STAGES = {"alpha": "a", "beta": "b"}


def is_semver(text: str) -> bool:
    """Whether `text` is a strict semantic version, with no leading `v`."""
    return re.fullmatch(_SEMVER, text) is not None


def is_same_version(one: str, other: str) -> bool:
    """Whether two texts, each semver or PEP 440, name one version."""
    try:
        return one == other or to_python(to_semver(one)) == to_python(to_semver(other))
    except SdkgenError:
        return False


def release_numbers(version: str) -> tuple[int, ...]:
    """The major, minor and patch numbers of a version in any spelling, for ordering."""
    return tuple(map(int, re.findall(r"[0-9]{1,100}", version)[:3]))


def names_another_release(version: str, other: str) -> bool:
    """Builds spell a pre-release in several ways, so it does not count. 0.0.0 is yet to be filled in."""
    numbers, others = release_numbers(version), release_numbers(other)
    return any(numbers) and any(others) and numbers != others


def without_versions(text: str) -> str:
    """Takes out the semantic versions that stand as words, or in quotes."""
    return re.sub(r'(?<=[ "])v?\d+\.\d+\.\d+(?:[-+][\w.+-]+)?(?=[ ":]|$)', "", text)


def is_within(inner: "SpecifierSet", outer: "SpecifierSet") -> bool:
    """Whether `outer` allows every release that `inner` does."""
    if any(clause.operator == "===" for clause in inner):  # which need not name a version
        return inner == outer
    # The answer changes only at a bound, or where a `~=` or `.*` ends. So those and their successors tell.
    edges = {(0, 0, 0)}
    for clause in (*inner, *outer):
        major, minor, patch = (*release_numbers(clause.version), 0, 0, 0)[:3]
        edges |= {(major, minor, patch), (major, minor, patch + 1), (major, minor + 1, 0), (major + 1, 0, 0)}
    releases = [".".join(map(str, edge)) for edge in edges]
    releases += [clause.version.removesuffix(".*") for clause in inner]
    return all(outer.contains(release, True) for release in releases if inner.contains(release, True))


def to_semver(text: str) -> str:
    """A version given as semver or PEP 440, as semver. What is valid as both is read as semver."""
    bare = text.strip().removeprefix("v")
    if is_semver(bare):
        return bare

    from packaging.version import InvalidVersion, Version

    hint = "give a semantic version such as 1.2.0-alpha.7, or a Python one such as 1.2.0a7"
    try:
        version = Version(bare)
    except InvalidVersion:
        raise SdkgenError(Problem(f"{text!r} is not a version", hint=hint)) from None
    if version.epoch or len(version.release) > 3:
        raise SdkgenError(Problem(f"version {text!r} has no semantic form", hint=hint))
    stage = (_STAGES[version.pre[0]], version.pre[1]) if version.pre else ("", None)
    marks = [stage, ("post", version.post), ("dev", version.dev)]
    prerelease = ".".join(f"{word}.{number}" for word, number in marks if number is not None)
    release = f"{version.major}.{version.minor}.{version.micro}"
    return release + _after("-", prerelease) + _after("+", version.local or "")


def to_python(semver: str, dialect: Dialect | None = None) -> str:
    """The Python version of a semantic one. Only the default dialect always gives valid PEP 440."""
    dialect = dialect or dialect_for()
    match = re.fullmatch(_SEMVER, semver)
    if not match:
        raise SdkgenError(Problem(f"{semver!r} is not a semantic version"))
    release, prerelease, build = match.groups("")
    words = "alpha|beta|rc|dev|post" if dialect.dev_post_versions else "alpha|beta|rc"
    joined = re.sub(rf"(?<![^.])({words})\.([0-9]+)(?![^.])", r"\1\2", prerelease)
    parts = joined.split(".") if joined else []
    builds = build.split(".") if build else []
    return release + (_suffix(parts, builds) if dialect.mended else _upstream_suffix(parts, builds))


def as_built(python_version: str) -> str:
    """The spelling that a build gives a Python version: `1.0.0+Dirty.007` becomes `1.0.0+dirty.7`."""
    if is_semver(python_version) and "+" not in python_version:
        return python_version  # the usual case is not worth the import

    from packaging.version import InvalidVersion, Version

    try:
        return str(Version(python_version))
    except InvalidVersion:  # as upstream writes some
        return python_version


def _suffix(parts: list[str], builds: list[str]) -> str:
    stage = _take_stage(parts)
    post, dev = _take(parts, "post"), _take(parts, "dev")
    post = post or _take(parts, "post")
    local = re.findall(r"[^.-]+", ".".join(parts + builds))
    return stage + post + dev + _after("+", ".".join(local))


def _upstream_suffix(parts: list[str], builds: list[str]) -> str:
    stage = _take_stage(parts)
    after_stage = list(parts)
    marks = _take(parts, "dev") + _take(parts, "post")
    # Upstream repeats the marks that follow a stage, and loses the digits of a numeric part.
    local = ["" if part.isdigit() else part for part in (after_stage if stage else parts)] + builds
    return stage + marks + ("+" + ".".join(local).replace("-", ".") if local else "")


def _take_stage(parts: list[str]) -> str:
    match = re.fullmatch(r"(alpha|beta|a|b|rc)([0-9]+)", parts[0]) if parts else None
    if not match:
        return ""
    del parts[0]
    return _PYTHON_STAGES.get(match[1], match[1]) + match[2]


def _take(parts: list[str], word: str) -> str:
    return "." + parts.pop(0) if parts and re.fullmatch(f"{word}[0-9]+", parts[0]) else ""


def _after(separator: str, text: str) -> str:
    return separator + text if text else ""
