"""`sdkgen.audit`: accounts for every file of an SDK, and leaves a person those that it cannot."""

from collections.abc import Iterable

from sdkgen.accounting.judge import account_for
from sdkgen.accounting.result import Audit
from sdkgen.sources import Source
from sdkgen.support.collector import collector_paused
from sdkgen.tree import Tree


@collector_paused()
def audit(
    sdk: Source | Tree, *, schema: Source | None = None, refs: Iterable[Source] = (), jobs: int | None = None
) -> Audit:
    """Regenerates a wheel, sdist, folder or `name==version`, and gives each of its files a status.

    The SDK is generated from `schema` if there is one, and otherwise from what `extract` recovers.
    """
    return account_for(sdk, schema, refs, jobs)
