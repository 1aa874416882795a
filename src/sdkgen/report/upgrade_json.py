"""An upgrade's findings as JSON."""

import json

import msgspec

from sdkgen.upgrading.outcome import Upgrade

FORMAT_VERSION = 1


def upgrade_json(result: Upgrade, patch: bytes | None = None) -> str:
    # A reader of `unfollowed` alone must not take a file that was never read for a clean one.
    unread = [each._replace(line=each.line or 1)._asdict() for each in result.unparsed]
    report = {
        "format_version": FORMAT_VERSION,
        "packages": [package._asdict() for package in result.packages],
        "skipped": [each._asdict() for each in result.skipped],
        "findings": [msgspec.to_builtins(finding) for finding in result.findings],
        "unfollowed": [*map(msgspec.to_builtins, result.unfollowed), *unread],
        "unparsed": [each._asdict() for each in result.unparsed],
        "ignored": result.ignored,
        "install": result.install or None,
    }
    if patch is not None:
        report["diff"] = patch.decode(errors="replace")
    return json.dumps(report, indent=2) + "\n"
