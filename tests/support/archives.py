"""Small wheels, sdists and folders, made from a mapping of path to content."""

import base64
import hashlib
import io
import tarfile
import zipfile


def encoded(files):
    return {path: text.encode() if isinstance(text, str) else text for path, text in files.items()}


def wheel_files(files, version="1.0", name="acme"):
    """`files` with the dist-info folder of a wheel."""
    info = f"{name}-{version}.dist-info"
    files = encoded(
        {
            **files,
            f"{info}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n"
            "Summary: A package that only tests have ever heard of.\n",
            f"{info}/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        }
    )
    rows = []
    for path, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.append(f"{path},sha256={digest},{len(content)}\n")
    return {**files, f"{info}/RECORD": "".join([*rows, f"{info}/RECORD,,\n"]).encode()}


def write_zip(path, files, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in encoded(files).items():
            archive.writestr(name, content)
    return path


def write_wheel(folder, files, version="1.0", name="acme"):
    return write_zip(folder / f"{name}-{version}-py3-none-any.whl", wheel_files(files, version, name))


def write_sdist(folder, files, version="1.0", name="acme", compression="gz"):
    metadata = wheel_files({}, version, name)[f"{name}-{version}.dist-info/METADATA"]
    path = folder / f"{name}-{version}.tar.{compression}"
    with tarfile.open(path, f"w:{compression}") as archive:
        for member, content in encoded({**files, "PKG-INFO": metadata}).items():
            info = tarfile.TarInfo(f"{name}-{version}/{member}")
            info.size = len(content)
            archive.addfile(info, io.BytesIO(content))
    return path


def write_folder(folder, files):
    folder.mkdir(parents=True, exist_ok=True)
    for path, content in encoded(files).items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(content)
    return folder
