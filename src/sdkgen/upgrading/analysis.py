"""Holds a program against the changes of its SDKs.

project = read_project(["."])
upgrades = [Comparison(*open_surfaces(old_tree, new_tree))]   # one for each SDK
find(project, upgrades).findings
fix(project, upgrades).contents
"""

from collections.abc import Callable, Sequence

from msgspec.structs import replace

from sdkgen.api.pairing import Comparison
from sdkgen.codemod.edits import Edit
from sdkgen.program.project import Project
from sdkgen.program.strings import type_tokens
from sdkgen.program.tracing import trace
from sdkgen.upgrading.providers import provider_name
from sdkgen.upgrading.results import Analysis, Fix, Fixed, Unfollowed, UseFinding, in_order
from sdkgen.upgrading.uses.calls import check_call, check_write
from sdkgen.upgrading.uses.ledger import Ledger, Plan
from sdkgen.upgrading.uses.names import NameUses
from sdkgen.upgrading.uses.reads import Reads
from sdkgen.upgrading.uses.strings import check_setting, check_tokens
from sdkgen.upgrading.uses.versions import Versions

_MOST_ROUNDS = 6


def find(project: Project, upgrades: Sequence[Comparison]) -> Analysis:
    """Reads only as much of each SDK as the program reaches."""
    return _analyse(project, list(map(Versions, upgrades)))[0]


def fix(
    project: Project,
    upgrades: Sequence[Comparison],
    unsafe: bool = False,
    wanted: Callable[[UseFinding], bool] = lambda _: True,
) -> Fixed:
    """Makes the fixes of the `wanted` findings, in memory. `left` still has the findings that are not.

    One fix may uncover another, so it goes on until none is left, and a second run changes nothing.
    """
    sdks = list(map(Versions, upgrades))
    contents: dict[str, bytes] = {}
    applied: list[UseFinding] = []
    refused: dict[str, str] = {}
    left, plans = _analyse(project, sdks)
    for _ in range(_MOST_ROUNDS):
        due = {f: plan for f, plan in plans.items() if plan and (plan.safe or unsafe) and wanted(f)}
        changed, made = _edit(project, due, refused)
        if not changed:
            break
        applied += (replace(f, fix=Fix(due[f].summary, due[f].safe, applied=True)) for f in made)
        contents |= changed
        project = project.with_contents(changed)
        left, plans = _analyse(project, sdks)
    unfixed = (Unfollowed(file, 1, f"it was not fixed: {reason}") for file, reason in refused.items())
    return Fixed(contents, in_order(applied), replace(left, unfollowed=(*left.unfollowed, *unfixed)))


def _analyse(project: Project, sdks: list[Versions]) -> tuple[Analysis, dict[UseFinding, Plan | None]]:
    by_package = {side.sdk.package: sdk for sdk in sdks for side in (sdk.new, sdk.old)}
    uses = trace(project, by_package.keys())
    ledger = Ledger(uses.pinned)
    reads = Reads(by_package, ledger)
    # A class is paired by where it is used, so a call is checked before those that make its arguments.
    for made in reversed(uses.calls):
        check_call(made, reads, ledger, made in uses.superseded)
    for write in uses.writes:
        check_write(write, reads, ledger)
    reads.check(uses)
    for sdk in sdks:
        ledger.package, provider = sdk.old.sdk.package, provider_name(sdk.old)
        NameUses(sdk, uses, ledger).check()
        check_tokens(list(type_tokens(project, provider)), sdk, ledger)
        for setting in uses.settings:
            if setting.namespace == provider:
                check_setting(setting, sdk, ledger)
    for gap in uses.gaps if sdks else ():
        ledger.lose(gap.site, gap.reason)
    plans, silenced = ledger.findings()
    return Analysis(in_order(list(plans)), ledger.unfollowed(), project.unparsed, silenced), plans


def _edit(
    project: Project, plans: dict[UseFinding, Plan], refused: dict[str, str]
) -> tuple[dict[str, bytes], list[UseFinding]]:
    """The new bytes, and the findings that they fix. Adds the files that cannot be edited to `refused`."""
    by_file: dict[str, dict[tuple[Edit, ...], list[UseFinding]]] = {}
    for finding, plan in plans.items():
        edits = tuple(edit for _, edit in plan.edits)
        by_file.setdefault(plan.edits[0][0].file, {}).setdefault(edits, []).append(finding)
    contents, fixed = {}, []
    for file in sorted(by_file.keys() - refused.keys()):
        from sdkgen.codemod.editing import edit_source
        from sdkgen.codemod.refusal import CannotRewrite

        try:
            content, made = edit_source(project.files[file].content, list(by_file[file]))
        except CannotRewrite as error:
            refused[file] = error.reason
            continue
        if made:
            contents[file] = content
            fixed += [finding for edits in made for finding in by_file[file][edits]]
    return contents, fixed
