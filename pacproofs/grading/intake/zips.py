"""Zips on disk. A download lists the whole class, so that list is read once, and not again for each student."""

import io
import zipfile
from dataclasses import dataclass, field
from functools import lru_cache
from pathlib import Path
from typing import IO, Any
from uuid import uuid4

MOST_ZIPS_REMEMBERED = 64


@dataclass(frozen=True)
class Zip:
    """A zip as one run finds it. It can be sent to a worker, and needs no closing."""

    path: Path
    run: str = field(default_factory=lambda: uuid4().hex)  # since a later run may find another zip at this path

    def listing(self) -> list[zipfile.ZipInfo]:
        return _archive(self).infolist()

    def open(self, index: int) -> IO[bytes]:
        """Open the member that has this place in the listing."""
        archive = _archive(self)
        return archive.open(archive.infolist()[index])


@lru_cache(maxsize=MOST_ZIPS_REMEMBERED)
def _archive(file: Zip) -> zipfile.ZipFile:
    return zipfile.ZipFile(io.BufferedReader(_OpenOnlyWhileRead(file.path)))


class _OpenOnlyWhileRead(io.RawIOBase):
    """A file that is opened for each read. On Windows, one that stayed open could not be replaced or deleted."""

    def __init__(self, path: Path) -> None:
        self.path, self.position = path, 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        with self._opened() as file:
            self.position = file.seek(offset, whence)
        return self.position

    def readinto(self, buffer: Any) -> int:
        with self._opened() as file:
            count = file.readinto(buffer)
        self.position += count
        return count

    def tell(self) -> int:
        return self.position

    def _opened(self) -> io.FileIO:
        file = io.FileIO(self.path)
        file.seek(self.position)
        return file
