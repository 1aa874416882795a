"""One place where upstream's output is wrong."""

from enum import Enum, auto
from typing import NamedTuple

from sdkgen.codegen.spelling.imports import FileKey


class Harm(Enum):
    MISBEHAVES = auto()
    MAY_NOT_COMPILE = auto()  # and misbehaves if it does
    FAILS_TO_IMPORT = auto()  # if it compiles
    CANNOT_BE_WRITTEN = auto()


class Fault(NamedTuple):
    file: FileKey
    message: str
    harm: Harm = Harm.MISBEHAVES
