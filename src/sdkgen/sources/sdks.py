"""Opens a source that has to be a generated SDK."""

from sdkgen.sdk.detect import Detected, detect
from sdkgen.sdk.plain_view import plain_view
from sdkgen.sources import Source, open_source
from sdkgen.support.errors import Problem, SdkgenError
from sdkgen.tree import Tree


def open_sdk(sdk: Source | Tree) -> tuple[Tree, Detected]:
    """Its tree is in the plain layout, whichever the source has."""
    tree = plain_view(sdk if isinstance(sdk, Tree) else open_source(sdk))
    if not (detected := detect(tree)):
        hint = "an SDK's package has a `pulumi-plugin.json` and a `_utilities.py`"
        raise SdkgenError(Problem("not a generated Pulumi SDK", tree.alias or tree.origin, hint))
    return tree, detected
