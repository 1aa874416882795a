"""Follows values through a whole project.

uses = trace(read_project(["."]), {"pulumi_aws"})
uses.calls      # each call of something of the SDK, with what may be in each argument
uses.reads      # each attribute or item that is taken from a result
"""

from collections.abc import Collection, Iterator

from sdkgen.program.calls import unknown_arguments
from sdkgen.program.definitions import UserFunction
from sdkgen.program.import_lines import imports_among
from sdkgen.program.importing import RUNTIME, Importer
from sdkgen.program.project import Project
from sdkgen.program.source import SourceFile
from sdkgen.program.statements import Statements
from sdkgen.program.uses import Gap, Uses
from sdkgen.program.values import Entry, Made, Site
from sdkgen.support.graph import reachable


def trace(project: Project, packages: Collection[str]) -> Uses:
    """`packages` are import names. Each file is walked, and then each function that nothing calls."""
    importer = Importer(project.files.values(), packages)
    walk = Statements(importer, packages)
    concerned = _concerned_files(project, importer, packages)
    for file in _imported_first(concerned, importer):
        walk.run_file(file)
    _run_uncalled(walk, set(concerned))
    walk.uses.mentions = list(walk.mentions.values())
    for read in walk.uses.reads:
        walk.uses.blind_reads.pop(read.site, None)
    return walk.uses


def _concerned_files(project: Project, importer: Importer, packages: Collection[str]) -> list[SourceFile]:
    """Those that import Pulumi or name an SDK, and their importers. The others only matter when called."""
    files = project.files.values()
    importers: dict[SourceFile, list[SourceFile]] = {file: [] for file in files}
    for file in files:
        for imported in importer.imported_by(file, file.may_import):
            importers[imported].append(file)
    naming = (
        file
        for file in files
        if any(RUNTIME in each.module for each in file.may_import)
        or any(name in file.text for name in packages)
    )
    concerned = reachable(naming, importers.__getitem__)
    return [file for file in files if file in concerned]


def _imported_first(files: list[SourceFile], importer: Importer) -> Iterator[SourceFile]:
    """In the order in which Python would finish them, so that a long chain of imports needs no recursion."""
    seen: set[SourceFile] = set()
    pending = [(file, False) for file in reversed(files)]
    while pending:
        file, is_ready = pending.pop()
        if is_ready:
            yield file
        elif file not in seen:
            seen.add(file)
            imported = list(importer.imported_by(file, imports_among(file.tree.body)))
            pending += [(file, True), *((each, False) for each in reversed(imported))]


def _run_uncalled(walk: Statements, files: set[SourceFile]) -> None:
    calls: dict[UserFunction, list[Made]] = {}
    while waiting := [
        each for node, each in walk.functions.items() if node not in walk.entered and each.scope.file in files
    ]:
        for function in waiting:
            if function.node not in walk.entered:
                calls[function] = _run_alone(walk, function)
    # A method may read what one that comes after it sets.
    for function in [each for each in calls if each.owner and each.node not in walk.called]:
        walk.uses.superseded.update(calls[function])
        calls[function] = _run_alone(walk, function)
    for function, made in calls.items():
        if function.node in walk.called:
            walk.uses.superseded.update(made)


def _run_alone(walk: Statements, function: UserFunction) -> list[Made]:
    """Runs it with nothing known of its arguments but their annotations. Gives the calls of SDKs."""
    first, arguments = len(walk.uses.calls), unknown_arguments()
    walk.scope = function.scope
    try:
        if function.owner and function.kind != "static":
            receiver = function.owner if function.kind == "class" else walk.example_of(function.owner)
            arguments = arguments.after(Entry((receiver,)))
        walk.enter(function, arguments)
    except RecursionError:
        walk.entered.add(function.node)
        walk.uses.gaps.append(Gap(Site(function.scope.file, function.node), "it is nested too deeply"))
    return walk.uses.calls[first:]
