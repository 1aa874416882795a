"""Finds the folders that ship with sdkgen."""

from pathlib import Path


def data_folder(name: str) -> Path:
    """`templates` or `schemas`: inside the package when installed, else at the repository's root."""
    package = Path(__file__).parents[1]
    installed = package / name
    return installed if installed.is_dir() else package.parents[1] / name
