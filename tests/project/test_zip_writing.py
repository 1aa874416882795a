import io
import time
import zipfile
import zlib

import pytest

from sdkgen.output.zip_writing import FILE_ATTRIBUTES, Packed, zip_archive


@pytest.mark.parametrize("count", [0, 3, 0x10000])
def test_the_bytes_are_those_that_zipfile_writes(count):
    when = time.gmtime(1_700_000_001)
    content = b"x = 1\n" * 9
    deflated = zlib.compress(content, wbits=-15)
    paths = [f"{'é' if number == 1 else 'a'}/{number}.py" for number in range(count)]
    expected = io.BytesIO()
    with zipfile.ZipFile(expected, "w") as archive:
        for path in paths:
            entry = zipfile.ZipInfo(path, when[:6])
            entry.create_system, entry.external_attr = 3, FILE_ATTRIBUTES
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    members = [Packed(path, deflated, len(content), zlib.crc32(content)) for path in paths]
    assert zip_archive(members, when) == expected.getvalue()
