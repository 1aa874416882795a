"""The packaging of a slim SDK. It has the name and version of the original, so that it can take its place."""

import json
import re
from collections.abc import Iterable, Mapping
from hashlib import sha256

from sdkgen.codegen.rendering import render
from sdkgen.distribution.metadata import Distribution
from sdkgen.output.record import as_written
from sdkgen.sdk.slim_record import SLIM_RECORD
from sdkgen.tree import MODULE_SUFFIXES

README = "README.md"
GITIGNORE = b"build/\n*.egg-info/\n__pycache__/\n"


def pyproject(declared: Distribution, files: Mapping[str, bytes], package: str) -> bytes:
    """For the project that has `files`."""
    from packaging.licenses import InvalidLicenseExpression, canonicalize_license_expression

    try:
        license = _toml(canonicalize_license_expression(declared.license))
    except InvalidLicenseExpression:
        license = f"{{ text = {_toml(declared.license)} }}" if declared.license else ""
    inside = [path.partition("/")[2] for path in files if path.startswith(f"{package}/")]
    urls = {"Homepage": declared.homepage, "Repository": declared.repository}
    return render(
        "lazy/pyproject.toml.jinja",
        fields={
            key: _toml(value)
            for key, value in {
                "name": declared.name,
                "version": declared.version,
                "description": declared.summary,
                "keywords": declared.keywords,
                "readme": README if README in files else "",
                "requires-python": declared.python_requires,
                "dependencies": declared.requirements,
            }.items()
            if value
        },
        license=license,
        urls={label: _toml(url) for label, url in urls.items() if url},
        package=package,
        data=_toml(sorted(path for path in inside if not path.endswith(MODULE_SUFFIXES))),
        build=sha256(as_written(files.get(f"{package}/{SLIM_RECORD}", b""))).hexdigest()[:12],
    ).encode()


def core_metadata(declared: Distribution, readme: bytes) -> bytes:
    """For a wheel that is not made from one."""
    urls = {"Homepage": declared.homepage, "Repository": declared.repository}
    fields = [
        ("Name", declared.name),
        ("Version", declared.version),
        ("Summary", declared.summary),
        ("License", declared.license),
        *(("Project-URL", f"{label}, {url}") for label, url in urls.items() if url),
        ("Keywords", ",".join(declared.keywords)),
        ("Requires-Python", declared.python_requires),
        ("Description-Content-Type", "text/markdown"),
        *(("Requires-Dist", line) for line in declared.requirements),
    ]
    return render(
        "project/metadata.jinja",
        fields=[(name, re.sub(r"\s*[\r\n]\s*", " ", value)) for name, value in fields if value],
        description=readme.decode(errors="replace").removesuffix("\n"),
    ).encode()


def _toml(value: str | Iterable[str]) -> str:
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
