import itertools
import textwrap

import pytest
from support.running import run_program, write_tree
from support.sdks import RESOLVE_EVERYTHING, assert_compiles, finely_split


@pytest.fixture(params=["plain", "lazy"])
def layout(request):
    """A function that gives an SDK in each layout."""
    return finely_split if request.param == "lazy" else lambda sdk: sdk


@pytest.fixture
def run(tmp_path, layout):
    """Runs a program that sees the SDK as `sdk`, then checks that all of the SDK compiles and resolves."""
    numbers = itertools.count()

    def run_against(sdk, program="", path=(), **mocks):
        assert_compiles(sdk)
        folder = write_tree(layout(sdk), tmp_path / str(next(numbers)))
        name = sdk.package_dir
        # The warnings of other packages, which are on `path`, are not recorded.
        start = f"import sys; sys.path += {list(path)}; import {name} as sdk; packages = [{name!r}]"
        source = "\n".join([start, textwrap.dedent(program), RESOLVE_EVERYTHING])
        return run_program(source, folder, **mocks)

    return run_against
