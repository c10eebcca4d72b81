"""Writing files and zips."""

import io
import zipfile
from collections.abc import Mapping
from pathlib import Path

from pacproofs.errors import InputError
from pacproofs.support.files import write_atomically

UNIX = 3  # the system whose modes a zip's members have
PLAIN_FILE, EXECUTABLE_FILE = 0o100644, 0o100755


def unwritable(path: Path, error: OSError, cure: str) -> InputError:
    return InputError(f"cannot be written ({error.strerror})", cure, code="unwritable").at(file=str(path))


def write_file(path: Path, content: bytes) -> None:
    """Write a file atomically, making its folder if need be. If that fails, raise InputError.

    One that is already right is left alone. Replacing it waits for the disk, and a sync tool would upload it again.
    """
    if _holds(path, content):
        return
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(path, content)
    except OSError as error:
        cure = "make room, or close what has it open, and run the command again"
        raise unwritable(path, error, cure) from None


def _holds(path: Path, content: bytes) -> bool:
    try:
        return path.is_file() and path.read_bytes() == content
    except OSError:
        return False


def zipped(files: Mapping[str, bytes]) -> bytes:
    """Make a zip in which scripts are executable. The same files always give the same bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            info = zipfile.ZipInfo(name)
            mode = EXECUTABLE_FILE if content.startswith(b"#!") else PLAIN_FILE
            info.create_system = UNIX
            info.external_attr = mode << 16
            archive.writestr(info, content, zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
