"""One student's files, from a file, a folder or a zip. A zip is read in memory, and never unpacked."""

import io
import lzma
import os
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import IO, NamedTuple

from pacproofs.errors import InputError
from pacproofs.grading.intake.clutter import CLUTTER, may_be_work
from pacproofs.grading.intake.zips import Zip
from pacproofs.grading.marks import Origin

MOST_ZIP_ENTRIES = 50_000
MOST_WORK_FILES, MOST_OTHER_FILES = 200, 1000
MOST_SUBMISSION_BYTES = 50_000_000
MOST_NESTED_ZIPS = 2
MOST_CLUTTER_NAMED = 5
WANTED = (".py", ".ipynb", ".toml", ".zip", ".py.txt", ".toml.txt")  # Notepad adds the .txt
UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


class Member(NamedTuple):
    archive: Zip
    number: int  # its place in the listing


@dataclass(frozen=True)
class Entry:
    """A file on disk, or a member of the zip that is."""

    name: str
    path: Path
    member: Member | None = None
    time: float = 0
    is_link: bool = False  # which is not followed: it could point at the solution
    is_clutter: bool = False

    def open(self) -> IO[bytes]:
        return self.member.archive.open(self.member.number) if self.member else self.path.open("rb")


@dataclass(frozen=True)
class Contents:
    files: dict[str, bytes]
    left_out: list[str] = field(default_factory=list)  # links, files past the limits, and clutter that may be work

    @property
    def digest(self) -> str:
        digests = [(name, sha256(content).hexdigest()) for name, content in sorted(self.files.items())]
        left_out = [name for name in self.left_out if not CLUTTER.search(name)]
        return sha256(ascii((digests, left_out)).encode()).hexdigest()


@dataclass(eq=False)
class Submission:
    name: str
    id: str = ""
    late: bool = False
    entries: list[Entry] = field(default_factory=list)
    source: str = ""  # the path that it came from, unless it has an id
    origin: Origin | None = None

    def read(self) -> Contents:
        """Read the files into memory, with those inside any zips, and note what is left out."""
        reader = _Reader()
        clutter = [entry.name for entry in self.entries if entry.is_clutter]
        reader.name_clutter(clutter, {entry.name for entry in self.entries})
        try:
            for entry in self.entries:
                if entry.is_clutter:
                    continue
                if entry.is_link:
                    reader.contents.left_out.append(entry.name)
                else:
                    reader.add(entry.name, entry.open)
        except UNREADABLE as error:
            cause = f"a file cannot be read ({error})"
            raise InputError(cause, "hand it in again, with no password", code="unreadable-submission") from None
        return reader.contents


@dataclass
class _Allowance:
    """How many more files and bytes may be read."""

    files: int
    size: int = MOST_SUBMISSION_BYTES

    def read(self, opener: Callable[[], IO[bytes]]) -> bytes | None:
        """Read a file, or return None if it does not fit. After that, nothing more does."""
        self.files -= 1
        if self.files < 0 or self.size < 0:
            return None
        with opener() as file:
            content = file.read(self.size + 1)
        self.size -= len(content)
        return content if self.size >= 0 else None


class _Reader:
    """Code and answers have one allowance and other files another, so that a large scan costs no marks."""

    def __init__(self) -> None:
        self.contents = Contents({})
        self.for_work = _Allowance(MOST_WORK_FILES)
        self.for_others = _Allowance(MOST_OTHER_FILES)

    def add(self, name: str, opener: Callable[[], IO[bytes]], depth: int = 0) -> None:
        """Add one file, or the files inside it if it is a zip. `depth` counts the zips round it."""
        is_work = name.lower().endswith(WANTED)
        name = safe_path(name)
        allowance = self.for_work if is_work else self.for_others
        content = allowance.read(opener)
        if content is None:
            if is_work:
                cause = f"it holds over {MOST_WORK_FILES} files or {MOST_SUBMISSION_BYTES // 10**6} MB of work"
                raise InputError(cause, "hand in less", code="too-large")
            self.contents.left_out.append(name)
        elif name.lower().endswith(".zip"):
            self.add_zip(name, content, depth)
        else:
            if is_work:
                name = re.sub(r"(?i)\.txt$", "", name)
            while name in self.contents.files:
                name = f"again/{name}"
            self.contents.files[name] = content

    def add_zip(self, name: str, content: bytes, depth: int) -> None:
        if depth == MOST_NESTED_ZIPS:
            cause = f"its zips are nested more than {MOST_NESTED_ZIPS} deep"
            raise InputError(cause, "hand in the files themselves", code="too-deep")
        if not zipfile.is_zipfile(io.BytesIO(content)):
            raise InputError(f"{name} cannot be read as a zip", "hand it in again", code="unreadable-submission")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            clutter, names = [], set()
            for _, info in _members(archive.infolist()):
                inner = info.filename.replace("\\", "/")
                path = f"{name}/{inner}"
                names.add(path)
                if CLUTTER.search(inner):
                    clutter.append(path)
                else:
                    self.add(path, partial(archive.open, info), depth + 1)
            self.name_clutter(clutter, names)

    def name_clutter(self, clutter: Iterable[str], others: set[str]) -> None:
        """Note the few pieces of clutter that are likeliest to be the student's work, for a person to hear of."""
        doubtful = [printable(name) for name in clutter if may_be_work(name, others)]
        doubtful.sort(key=lambda name: (not name.lower().endswith(WANTED), name.count("/"), name))
        self.contents.left_out.extend(doubtful[:MOST_CLUTTER_NAMED])


def safe_path(name: str) -> str:
    """Turn a name into a path that stays inside its folder, and that any system can hold."""
    parts = [re.sub(r'[<>:"|?*\\\x00-\x1f]', "_", part).rstrip(". ") for part in printable(name).split("/")]
    parts = [re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d)(\.|$))", "_", part) for part in parts if part]
    return "/".join(part.encode()[-200:].decode(errors="ignore") for part in parts[-12:]) or "_"


def printable(name: str) -> str:
    """Replace the bytes of a file's name that are not text, so that it can be printed and stored."""
    return name.encode(errors="replace").decode()


def _members(listing: list[zipfile.ZipInfo]) -> list[tuple[int, zipfile.ZipInfo]]:
    """List a zip's files, each with its index among the entries."""
    if len(listing) > MOST_ZIP_ENTRIES:
        cause = f"a zip has more than {MOST_ZIP_ENTRIES:,} entries"
        raise InputError(cause, "leave out what is not your own work", code="too-large")
    # Python expands these two without regard to the limit on a read.
    if any(info.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA) for info in listing):
        raise InputError("a zip is packed with bzip2 or LZMA", "make an ordinary zip", code="unreadable-submission")
    return [(index, info) for index, info in enumerate(listing) if not info.filename.endswith(("/", "\\"))]


def list_entries(path: Path) -> list[Entry]:
    """List the files in a folder or a zip, without the clutter."""
    return [entry for entry in _entries(path) if not entry.is_clutter]


def _entries(path: Path) -> list[Entry]:
    if not path.is_dir() and not path.is_file():
        raise InputError("there is no such file or folder", "check the path", code="missing-file").at(file=str(path))
    entries = _in_folder(path) if path.is_dir() else _in_file(path)
    return [replace(entry, is_clutter=bool(CLUTTER.search(entry.name))) for entry in entries]


def _in_folder(path: Path) -> Iterator[Entry]:
    def refuse(error: OSError) -> None:
        if not CLUTTER.search(Path(error.filename).relative_to(path).as_posix()):
            cause = f"cannot be read ({error.strerror})"
            raise InputError(cause, "make it readable", code="unreadable-file").at(file=str(error.filename))

    for folder, folders, names in os.walk(path, onerror=refuse):
        folders.sort()
        for file in (Path(folder, name) for name in (*sorted(names), *folders)):
            is_link = file.is_symlink() or not (file.is_file() or file.is_dir())
            if is_link or file.is_file():
                yield Entry(file.relative_to(path).as_posix(), file, None, file.lstat().st_mtime, is_link)


def _in_file(path: Path) -> list[Entry]:
    if path.suffix.lower() == ".zip":
        with suppress(InputError, *UNREADABLE):  # if it cannot be listed, that is reported when it is graded
            return list(_in_zip(Zip(path)))
    return [Entry(path.name, path, time=path.stat().st_mtime)]


def _in_zip(archive: Zip) -> Iterator[Entry]:
    for number, info in _members(archive.listing()):
        written_at = time.mktime((*info.date_time, 0, 0, -1))
        yield Entry(info.filename.replace("\\", "/"), archive.path, Member(archive, number), written_at)


def one_submission(path: Path) -> Submission:
    name, source = printable(path.resolve().name), printable(str(path.resolve()))
    return Submission(name, entries=_entries(path), source=source)
