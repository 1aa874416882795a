"""Generated paths that Windows cannot hold unless long paths are switched on."""

from sdkgen.support.errors import Problem
from sdkgen.tree import Tree

_MOST_ON_WINDOWS = 259
_ROOM_FOR_SITE_PACKAGES = 79  # C:\Users\NAME\source\repos\PROJECT\venv\Lib\site-packages, say
_MOST_GENERATED = _MOST_ON_WINDOWS - _ROOM_FOR_SITE_PACKAGES


def too_long_for_windows(sdk: Tree) -> list[Problem]:
    """One warning, for the longest."""
    if not (paths := [path for path in sdk if len(path) > _MOST_GENERATED]):
        return []
    longest = max(paths, key=len)
    others = f", and so are {len(paths) - 1} more" if len(paths) > 1 else ""
    message = f"the generated path {longest} is too long for Windows ({len(longest)} characters){others}"
    hint = (
        f"Windows allows {_MOST_ON_WINDOWS} with the folder that the SDK is installed in; "
        f"shorten the name or its module to stay within {_MOST_GENERATED}"
    )
    return [Problem(message, sdk.origin, hint, warning=True)]
