"""The names by which the engine knows an SDK: in stack settings and in a stack's state."""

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


def resource_with(token: str, surface: Surface) -> Declaration | None:
    """A resource's file is mostly named after it, so the search seldom reads another."""
    if token.startswith(PROVIDER_TOKENS):
        return _provider(surface)
    name, paths = letters(token.rpartition(":")[2]), surface.sdk.paths
    for module in sorted(paths, key=lambda module: letters(module.rpartition(".")[2]) != name):
        if not shape.is_shared_file(paths[module]) and token.encode() in surface.sdk.tree[paths[module]]:
            for found in surface.in_module(module):
                if found.kind is Kind.RESOURCE and found.token == token:
                    return found
    return None


def _provider(surface: Surface) -> Declaration | None:
    found = surface.get(surface.absolute("Provider"))
    return found if found and found.kind is Kind.RESOURCE else None
