import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.version import Version

from sdkgen.dialects import dialect_for
from sdkgen.distribution.versions import is_semver, to_python, to_semver
from sdkgen.support.errors import SdkgenError


@pytest.mark.parametrize(
    ("given_version", "semver"),
    [
        ("1.2.3", "1.2.3"),
        ("v1.2.3-alpha.7+ab-c", "1.2.3-alpha.7+ab-c"),
        ("1.2", "1.2.0"),
        ("3.116.0a1742970845", "3.116.0-alpha.1742970845"),
        ("1.2.0b0", "1.2.0-beta.0"),
        ("1.2.0rc1.post2.dev3+x_y", "1.2.0-rc.1.post.2.dev.3+x.y"),
        ("1.2.3\n", "1.2.3"),
    ],
)
def test_either_form_becomes_semver(given_version, semver):
    assert to_semver(given_version) == semver


@pytest.mark.parametrize("text", ["", "latest", "1.2.3.4", "1!2.0.0", "1.2.3-a b"])
def test_other_versions_are_refused(text):
    with pytest.raises(SdkgenError, match="semantic"):
        to_semver(text)


@pytest.mark.parametrize(
    ("semver", "mended", "upstream"),
    [
        ("1.2.0", "1.2.0", "1.2.0"),
        ("1.2.0-alpha.7", "1.2.0a7", "1.2.0a7"),
        ("1.2.0-alpha7", "1.2.0a7", "1.2.0a7"),
        ("1.2.0-a7", "1.2.0a7", "1.2.0a7"),
        ("1.2.0-beta.7", "1.2.0b7", "1.2.0b7"),
        ("1.2.0-dev.7", "1.2.0.dev7", "1.2.0.dev7"),
        ("1.2.0-post.7", "1.2.0.post7", "1.2.0.post7"),
        ("1.2.0-alpha.7+ab-c", "1.2.0a7+ab.c", "1.2.0a7+ab.c"),
        ("1.2.0-alpha", "1.2.0+alpha", "1.2.0+alpha"),
        ("1.2.0-my-tag.x", "1.2.0+my.tag.x", "1.2.0+my.tag.x"),
        ("1.2.0-rc.1.dev.2", "1.2.0rc1.dev2", "1.2.0rc1.dev2+dev2"),
        ("1.2.0-5", "1.2.0+5", "1.2.0+"),
        ("1.2.0-dev.1.post.2", "1.2.0.post2.dev1", "1.2.0.dev1.post2"),
    ],
)
def test_python_version(semver, mended, upstream):
    assert to_python(semver) == mended
    assert to_python(semver, dialect_for("latest")) == upstream


def test_older_dialects_lose_a_dev_number():
    assert to_python("1.2.0-dev.7", dialect_for("3.232")) == "1.2.0+dev."


words = st.sampled_from(["alpha", "beta", "rc", "dev", "post", "a1", "dev2", "0", "7", "-", "x--y", "Z"])


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(words, max_size=5), st.lists(words, max_size=2))
def test_any_semver_gives_a_python_version_that_converts_back(prerelease, build):
    semver = "1.2.3" + "-" * bool(prerelease) + ".".join(prerelease) + "+" * bool(build) + ".".join(build)
    assert is_semver(semver)
    python = to_python(semver)
    assert Version(to_python(to_semver(python))) == Version(python)
