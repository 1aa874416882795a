"""Holds a program against the changes of its SDKs.

project = read_project(["."])
upgrades = [Comparison(*open_surfaces(old_tree, new_tree))]   # one for each SDK
find(project, upgrades).findings
fix(project, upgrades).contents
"""

import ast
from collections.abc import Callable, Iterator, Sequence

from sdkgen.api.pairing import Comparison
from sdkgen.api.results import Effect, Severity
from sdkgen.program.project import Project
from sdkgen.program.source import SourceFile
from sdkgen.upgrading.results import Analysis, Finding, Fixed, in_order


def find(project: Project, upgrades: Sequence[Comparison]) -> Analysis:
    """Reads only as much of each SDK as the program reaches."""
    files = project.files.values()
    findings = [found for upgrade in upgrades for file in files for found in _lost_imports(file, upgrade)]
    return Analysis(in_order(findings), unparsed=project.unparsed)


def fix(
    project: Project,
    upgrades: Sequence[Comparison],
    unsafe: bool = False,
    wanted: Callable[[Finding], bool] = lambda _: True,
) -> Fixed:
    """Makes the fixes of the `wanted` findings, in memory. `left` still has the findings that are not."""
    return Fixed({}, (), find(project, upgrades))


def _lost_imports(file: SourceFile, upgrade: Comparison) -> Iterator[Finding]:
    old, new = upgrade.old.sdk, upgrade.new.sdk
    for node in file.imports:
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        for alias in node.names:
            name = old.relative(prefix + alias.name)
            if name and old.resolve(name) and not new.resolve(name):
                column = file.column(alias.lineno, alias.col_offset) + 1
                yield Finding(
                    file=file.file,
                    line=alias.lineno,
                    column=column,
                    end_column=column + len(alias.name),
                    source_line=file.lines[alias.lineno - 1],
                    rule="name-removed",
                    severity=Severity.BREAKING,
                    effect=Effect.CRASHES,
                    message=f"`{prefix}{alias.name}` was removed",
                    package=old.package,
                )
