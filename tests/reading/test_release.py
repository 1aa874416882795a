"""A diff's quick look at a project finds the name and version that the full reader does."""

import pytest

from sdkgen.distribution.metadata import read_distribution
from sdkgen.distribution.release import release_of
from sdkgen.tree import MemoryTree

PROJECT = '[project]\n  name = "acme"\n  version = "1.2.0"\n'
DYNAMIC = '[project]\nname = "acme"\ndynamic = ["version"]\n'
SETUP = "VERSION = \"1.2.0\"\nsetup(name='acme',\n      version=VERSION)\n"
INDEX = '[[tool.uv.index]]\nname = "mirror"\nurl = "https://example.com/simple"\n'
TOOL = '  [tool.bump]\n  version = "9.9.9"\n'


@pytest.mark.parametrize(
    "saved", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n")], ids=["plain", "windows"]
)
@pytest.mark.parametrize(
    "files",
    [
        {"pyproject.toml": PROJECT},
        {"pyproject.toml": INDEX + TOOL + PROJECT},
        {"pyproject.toml": INDEX + TOOL, "setup.py": SETUP},
        {"pyproject.toml": DYNAMIC + TOOL, "setup.py": SETUP},
        {"pyproject.toml": DYNAMIC + '[[project.authors]]\nname = "someone"\n', "setup.py": SETUP},
    ],
)
def test_only_the_projects_own_table_counts(files, saved):
    tree = MemoryTree({path: saved(text).encode() for path, text in files.items()})
    quick, full = release_of(tree), read_distribution(tree)
    assert (quick.name, quick.version) == (full.name, full.version) == ("acme", "1.2.0")
