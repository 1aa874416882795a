"""Reads a text file that a person saved."""

import os
from pathlib import Path

from sdkgen.support.errors import Problem, SdkgenError


def read_text(path: str | os.PathLike[str]) -> str:
    """A text file as editors and shells save it, with LF line ends."""
    from json import detect_encoding

    try:
        data = Path(path).read_bytes()
        return data.decode(detect_encoding(data)).replace("\r\n", "\n")
    except OSError as error:
        raise SdkgenError(Problem(f"cannot read the file: {error.strerror}", os.fspath(path))) from None
    except UnicodeDecodeError as error:
        message = f"not valid {error.encoding.upper()} text, at byte {error.start}"
        raise SdkgenError(Problem(message, os.fspath(path), "save it as UTF-8")) from None
