"""What makes generated modules an installable project: packaging files, `_utilities.py` and wheels."""

from sdkgen.codegen.project.files import project_files

__all__ = ["project_files"]
