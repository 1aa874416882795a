"""Loads libgit2, which pygit2 ships.

Importing pygit2 also loads `ssl` and parses the system's certificates, which takes a quarter of a small diff.
In a process of sdkgen's own, only its two compiled modules are loaded.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec
from sys import modules
from types import ModuleType
from typing import TYPE_CHECKING

from sdkgen.support.parallel import is_own_process


def _load() -> tuple[ModuleType, Callable[[], object]]:
    if is_own_process() and "pygit2" not in modules:
        # On Windows the package has to find its DLLs first, and a later release may have other insides.
        with suppress(ImportError, AttributeError):
            core = _without_package("pygit2._pygit2")
            if hasattr(core, "option"):  # later releases have it in the other module
                return core, partial(core.option, core.GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, False)
            c = _without_package("pygit2._libgit2")
            check = c.lib.GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION
            return core, partial(c.lib.git_libgit2_opts, check, c.ffi.cast("int", False))
    whole = import_module("pygit2")
    return whole, partial(whole.option, whole.enums.Option.ENABLE_STRICT_HASH_VERIFICATION, False)


def _without_package(name: str) -> ModuleType:
    package = find_spec("pygit2")
    spec = package and PathFinder.find_spec(name, package.submodule_search_locations)
    if not spec or not spec.loader:
        raise ModuleNotFoundError(name)
    module = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


_loaded, stop_checking_hashes = _load()
if TYPE_CHECKING:
    import pygit2 as git
else:
    git = _loaded

__all__ = ["git", "stop_checking_hashes"]
