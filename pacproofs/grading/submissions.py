"""Finding submissions in files, folders, zips and bulk downloads. A zip is read in memory, and never unpacked."""

import io
import lzma
import os
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO

from pacproofs.errors import InputError

MOST_ENTRIES = 50_000
MOST_FILES = 200
MOST_BYTES = 50_000_000
MOST_NESTING = 2
WANTED = (".py", ".ipynb", ".toml", ".zip", ".py.txt", ".toml.txt")  # Notepad adds the .txt
CLUTTER = {"__MACOSX", "__pycache__", "venv", "site-packages", "node_modules"}
CANVAS = re.compile(
    r"(?P<name>[^/]+?)_(?P<late>LATE_)?(?P<id>\d+)_((?P<upload>\d+)_|(?=(text|link)\.html))(?P<file>[^/]+)"
)
MOODLE = re.compile(r"(?P<name>[^/]+)_(?P<id>\d+)_assignsubmission_[a-z]+(?P<late>)_?/?(?P<file>.*)")
UNREADABLE = (OSError, EOFError, RuntimeError, ValueError, zipfile.BadZipFile, zlib.error, lzma.LZMAError)


@dataclass(frozen=True)
class Entry:
    """A file on disk, or a member of the zip that is."""

    name: str
    path: Path
    member: str | None = None


@dataclass(eq=False)
class Submission:
    name: str
    id: str = ""
    late: bool = False
    entries: list[Entry] = field(default_factory=list)
    source: str = ""  # the path that it came from, unless it has an id

    @property
    def unread(self) -> list[str]:
        return [entry.name for entry in self.entries if not entry.name.lower().endswith(WANTED)]

    def read(self) -> dict[str, bytes]:
        """Its code and its answers, by name."""
        reader = _Reader()
        try:
            for entry in self.entries:
                if not entry.name.lower().endswith(WANTED):
                    continue
                if entry.member is None:
                    with entry.path.open("rb") as file:
                        reader.add(entry.name, file)
                else:
                    with zipfile.ZipFile(entry.path) as archive, archive.open(entry.member) as file:
                        reader.add(entry.name, file)
        except UNREADABLE as error:
            raise InputError(f"a file cannot be read ({error}); hand it in again, with no password") from None
        return reader.files


class _Reader:
    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self.bytes_left, self.files_left = MOST_BYTES, MOST_FILES

    def add(self, name: str, file: IO[bytes], depth: int = 0) -> None:
        content = file.read(self.bytes_left + 1)
        self.bytes_left, self.files_left = self.bytes_left - len(content), self.files_left - 1
        if self.bytes_left < 0 or self.files_left < 0:
            raise InputError(f"it holds more than {MOST_FILES} files or {MOST_BYTES // 10**6} MB of work; hand in less")
        if not name.lower().endswith(".zip"):
            self.files[re.sub(r"(?i)\.txt$", "", name)] = content
            return
        if depth == MOST_NESTING:
            raise InputError(f"its zips are nested more than {MOST_NESTING} deep; hand in the files themselves")
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            for member in _members(archive):
                if member.lower().endswith(WANTED):
                    with archive.open(member) as inner:
                        self.add(f"{name}/{member}".replace("\\", "/"), inner, depth + 1)


def _is_clutter(part: str) -> bool:
    return part in CLUTTER or (part.startswith(".") and part not in (".", ".."))


def _members(archive: zipfile.ZipFile) -> list[str]:
    if len(archive.infolist()) > MOST_ENTRIES:
        raise InputError(f"a zip has more than {MOST_ENTRIES:,} entries; leave out what is not your own work")
    found = [
        info
        for info in archive.infolist()
        if not info.is_dir() and not any(map(_is_clutter, re.split(r"[/\\]", info.filename)))
    ]
    # Python expands these two without regard to the limit on a read.
    if any(info.compress_type in (zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA) for info in found):
        raise InputError("a zip is packed with bzip2 or LZMA; make an ordinary zip")
    return [info.filename for info in found]


def _entries(path: Path) -> Iterator[Entry]:
    """Links are not followed: one could point at the solution."""
    if path.is_dir():
        for folder, folders, names in os.walk(path):
            folders[:] = sorted(name for name in folders if not _is_clutter(name))
            for file in (Path(folder, name) for name in sorted(names) if not _is_clutter(name)):
                if file.is_file() and not file.is_symlink():
                    yield Entry(file.relative_to(path).as_posix(), file)
    elif not path.is_file():
        raise InputError(f"{path}: there is no such file or folder; check the path")
    else:
        try:
            with zipfile.ZipFile(path) as archive:
                members = _members(archive) if path.suffix.lower() == ".zip" else None
        except (InputError, *UNREADABLE):
            members = None  # not a zip, or one whose fault is reported when it is graded
        yield from (
            [Entry(path.name, path)]
            if members is None
            else (Entry(name.replace("\\", "/"), path, name) for name in members)
        )


def _owner(name: str) -> re.Match[str] | None:
    """Whose file this is, in a bulk download that may have been put inside a folder."""
    inner = name.partition("/")[2]
    return next(filter(None, (pattern.fullmatch(text) for text in (name, inner) for pattern in (MOODLE, CANVAS))), None)


def _is_bulk(owners: list[re.Match[str] | None], entries: list[Entry]) -> bool:
    """A date in one student's file name can look like Canvas's numbers, but those are longer."""
    matched = [owner for owner in owners if owner]
    strays = sum(
        not owner and entry.name.lower().endswith(WANTED) for owner, entry in zip(owners, entries, strict=True)
    )
    several = len({owner["id"] for owner in matched}) > 1
    return len(matched) > strays and (
        several or all(len(owner.groupdict().get("upload") or "...") > 2 for owner in matched)
    )


def _printable(name: str) -> str:
    return os.fsencode(name).decode(errors="replace")


def find_submissions(paths: Iterable[Path], *, bulk: bool = True) -> list[Submission]:
    """Each path is one submission, unless its files are named as Canvas or Moodle names them."""
    found: dict[object, Submission] = {}
    listed = list(dict.fromkeys(paths))
    names = Counter(path.absolute().name for path in listed)
    for path in listed:
        entries = list(_entries(path))
        whole = _owner(path.name) if path.is_dir() or path.suffix.lower() == ".zip" else None
        owners = [whole or _owner(entry.name) for entry in entries]
        if not bulk or not _is_bulk(owners, entries):
            name = path.absolute().name if names[path.absolute().name] == 1 else str(path)
            found[path] = Submission(_printable(name), entries=entries, source=_printable(str(path.resolve())))
            continue
        for entry, owner in zip(entries, owners, strict=True):
            if owner:
                student = found.setdefault(
                    owner.group("name", "id"), Submission(_printable(owner["name"]), owner["id"])
                )
                student.late |= bool(owner["late"])
                name = entry.name if whole else owner["file"]
                while any(name == other.name for other in student.entries):
                    name = f"again/{name}"
                student.entries.append(Entry(name, entry.path, entry.member))
            elif entry.name.lower().endswith(WANTED):
                source = _printable(f"{path.resolve()}/{entry.name}")
                found[source] = Submission(PurePosixPath(source).name, entries=[entry], source=source)
    return list(found.values())
