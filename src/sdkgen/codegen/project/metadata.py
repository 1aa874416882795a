"""A wheel's core metadata, as setuptools writes it for the same project."""

from packaging.specifiers import SpecifierSet

from sdkgen.codegen.project.declared import DeclaredProject
from sdkgen.codegen.project.files import placeholder_readme
from sdkgen.codegen.rendering import render
from sdkgen.distribution.metadata import parse_requirement
from sdkgen.schema.model import Package
from sdkgen.support.errors import Problem, SdkgenError

_CONTINUATION = "\n" + " " * 8


def core_metadata(declared: DeclaredProject, package: Package) -> str:
    pyproject = declared.has_pyproject
    urls = {"Homepage": declared.homepage if pyproject else "", "Repository": declared.repository}
    fields = [
        ("Name", declared.name),
        ("Version", declared.version),
        ("Summary", declared.summary),
        ("Home-page", "" if pyproject else declared.homepage),
        ("License", declared.license),
        ("License-Expression", declared.license_expression),
        *(("Project-URL", f"{label}, {url}") for label, url in urls.items() if url),
        ("Keywords", ("," if pyproject else " ").join(declared.keywords)),
        ("Requires-Python", str(SpecifierSet(declared.python_requires))),
        ("Description-Content-Type", "text/markdown"),
        *(("Requires-Dist", _normalised(text, package)) for text in declared.requirements),
    ]
    readme = declared.readme or (placeholder_readme(package) if declared.has_setup else "")
    return render(
        "project/metadata.jinja",
        # Indenting a value's further lines keeps them from being read as fields.
        fields=[(name, _CONTINUATION.join(value.splitlines())) for name, value in fields if value],
        description=readme.removesuffix("\n"),
    )


def _normalised(requirement: str, package: Package) -> str:
    if parsed := parse_requirement(requirement):
        return str(parsed)
    hint = "leave out --dialect to have a dependency's version converted"
    raise SdkgenError(Problem(f"pip would not understand {requirement!r}", package.origin, hint))
