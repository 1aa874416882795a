"""The names by which the engine knows an SDK: in stack settings and in a stack's state."""

from collections.abc import Iterable
from functools import cached_property

from sdkgen.api.declarations import Declaration, Kind
from sdkgen.api.pairing import Compared, Comparison
from sdkgen.api.renames import letters
from sdkgen.api.surface import Surface
from sdkgen.sdk import shape

PROVIDER_TOKENS = "pulumi:providers:"


def provider_name(surface: Surface) -> str:
    """`aws`, as in `aws:region` and `aws:s3/bucket:Bucket`."""
    if provider := _provider(surface):
        return provider.token.removeprefix(PROVIDER_TOKENS)
    return surface.sdk.package.removeprefix(shape.PACKAGE_PREFIX).replace("_", "-")


def provider_of(upgrade: Comparison) -> Compared | None:
    provider = _provider(upgrade.old)
    return upgrade.of(provider.name) if provider else None


class Tokens:
    """Finds what a type token stands for in one version, without reading all of it."""

    def __init__(self, surface: Surface) -> None:
        self._surface = surface

    def modules_named(self, name: str) -> list[str]:
        """Those that are named after a class, a function or a token, in any package."""
        return self._modules.get(letters(name.rpartition(":")[2]), [])

    def namesake(self, token: str) -> Declaration | None:
        """Only the files that are named after it are read, as nearly all are."""
        return self._among(self.modules_named(token), token)

    def resource(self, token: str) -> Declaration | None:
        if token.startswith(PROVIDER_TOKENS):
            return _provider(self._surface)
        found = self.namesake(token) or self._elsewhere(token)
        return found if found and found.kind is Kind.RESOURCE else None

    def _elsewhere(self, token: str) -> Declaration | None:
        sdk = self._surface.sdk
        if self._registered:
            symbol = self._surface.symbol(self._surface.absolute(self._registered.get(token, "")))
            return self._among([symbol.module.name], token) if symbol else None
        own = (name for name, path in sdk.paths.items() if not shape.is_shared_file(path))
        return self._among((name for name in own if token.encode() in sdk.tree[sdk.paths[name]]), token)

    def _among(self, modules: Iterable[str], token: str) -> Declaration | None:
        found = (each for name in modules for each in self._surface.in_module(name))
        return next((each for each in found if each.token == token), None)

    @cached_property
    def _modules(self) -> dict[str, list[str]]:
        modules: dict[str, list[str]] = {}
        for module in self._surface.sdk.paths:
            modules.setdefault(letters(module.rpartition(".")[2]), []).append(module)
        return modules

    @cached_property
    def _registered(self) -> dict[str, str]:
        from sdkgen.sdk.registration import registered_classes

        return registered_classes(self._surface.sdk)


def _provider(surface: Surface) -> Declaration | None:
    found = surface.get(surface.absolute("Provider"))
    return found if found and found.kind is Kind.RESOURCE else None
