"""A file, as the texts that a student could get out of it."""

import bz2
import gzip
import html
import io
import json
import lzma
import re
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from typing import IO, Any

from pacproofs.errors import InputError
from pacproofs.grading.intake.answers import parts
from pacproofs.grading.intake.submissions import UNREADABLE
from pacproofs.support.files import decode

MOST_NESTED_ARCHIVES, MOST_UNPACKED_FILES, MOST_UNPACKED_BYTES = 5, 100_000, 500_000_000
MOST_QUOTED_CHARACTERS = 100
UNPACK_IT = "put its files there unpacked, or in a zip"
STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {b"\x1f\x8b\x08": gzip.open, b"\xfd7zXZ\0": lzma.open}
STREAMS |= {b"BZh%d1AY" % level: bz2.open for level in range(1, 10)}
OTHER_ARCHIVES = (b"7z\xbc\xaf\x27\x1c", b"Rar!\x1a\x07", b"\x28\xb5\x2f\xfd")  # the last is zstd
# Python's bytecode, a pickle, and a library for Linux, macOS or Windows.
COMPILED = re.compile(rb"(?s)..\r\n.{12}[c\xe3]|\x80[\x02-\x05]|\x7fELF|\xcf\xfa\xed\xfe|MZ\x90")
SIGNS_OF_WORK = (b"answer", b"def ", b"lambda", b"points", b"show", b"atoms", b"question")
PRINTABLE = re.compile(rb"[\t -~\x80-\xf4]{3,}")
END_OF_LINE = re.compile(r"(?i)<br[^<>]*>|</(p|div|li|tr|row|h\d|w:p|text:p)>")


@dataclass(frozen=True)
class Text:
    place: str  # the file, and any archives that it is in
    text: str
    is_compiled: bool = False
    data: Any = None  # if it is JSON
    source: str | None = None  # the file as an editor shows it, if the text was drawn out of that

    def quote(self, number: int, words: str = "") -> str:
        """Quote a line of the text, with the number that an editor gives it if there is one."""
        lines = self.text.splitlines() or [""]
        number = min(max(number, 1), len(lines))
        line = lines[number - 1].strip()
        if self.source is None:
            return quoted(number, line, words)
        for spelling in (line, json.dumps(line)[1:-1], json.dumps(line, ensure_ascii=False)[1:-1]):
            if (start := self.source.find(spelling)) >= 0:
                return quoted(self.source.count("\n", 0, start) + 1, line, words)
        return quoted(f"{number} of its text", line, words)


def quoted(number: int | str, line: str, words: str = "") -> str:
    """Quote a line with its number. Of a long line, only the part round these words is shown."""
    start = max(0, line.find(words) - MOST_QUOTED_CHARACTERS // 2) if len(line) > MOST_QUOTED_CHARACTERS else 0
    shown = "".join(letter if letter.isprintable() else " " for letter in line[start : start + MOST_QUOTED_CHARACTERS])
    return f"line {number}: {shown.strip()}"


class Unpacker:
    """It unpacks one file, and raises InputError if it cannot see all that is in it."""

    def __init__(self, is_public: Callable[[str, bytes], bool]) -> None:
        self.is_public = is_public
        self.files_left, self.bytes_left = MOST_UNPACKED_FILES, MOST_UNPACKED_BYTES

    def texts(self, place: str, content: bytes, depth: int = 0) -> Iterator[Text]:
        """Yield each way of reading the file as text, or those of its members if it is an archive."""
        if self.is_public(place, content):
            return
        try:
            members = self.members(place, content)
        except (*UNREADABLE, tarfile.TarError) as error:
            raise InputError(f"it cannot be unpacked ({str(error)[:100]})", UNPACK_IT, code="cannot-unpack") from None
        if members is None:
            yield from _readings(place, content)
            return
        if depth == MOST_NESTED_ARCHIVES:
            raise InputError(
                f"its archives are nested more than {MOST_NESTED_ARCHIVES} deep", UNPACK_IT, code="too-deep"
            )
        for name, inner in members:
            yield from self.texts(name, inner, depth + 1)

    def members(self, place: str, content: bytes) -> list[tuple[str, bytes]] | None:
        """List the name and content of each file in an archive, or return None if this is no archive."""
        if content.startswith(OTHER_ARCHIVES):
            raise InputError("it is packed with 7-Zip, RAR or zstd", UNPACK_IT, code="cannot-unpack")
        if content.startswith(b"PK\x03\x04"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                return [(f"{place}/{info.filename}", self.read(archive.open(info))) for info in archive.infolist()]
        if content[257:263] in (b"ustar\0", b"ustar "):
            with tarfile.open(fileobj=io.BytesIO(content)) as tar:
                files = ((info.name, tar.extractfile(info)) for info in tar if info.isfile())
                return [(f"{place}/{name}", self.read(file)) for name, file in files if file]
        for start, unpack in STREAMS.items():
            if content.startswith(start):
                return [(place, self.read(unpack(io.BytesIO(content))))]
        return None

    def read(self, file: IO[bytes]) -> bytes:
        with file:
            content = file.read(self.bytes_left + 1)
        self.files_left -= 1
        self.bytes_left -= len(content)
        if self.files_left < 0 or self.bytes_left < 0:
            cause = f"it unpacks to over {MOST_UNPACKED_FILES:,} files or {MOST_UNPACKED_BYTES // 10**6} MB"
            raise InputError(cause, UNPACK_IT, code="too-large")
        return content


def _readings(place: str, content: bytes) -> Iterator[Text]:
    try:
        text = decode(content)
    except InputError:
        yield from _in_binary(place, content)
        return
    if text.lstrip().startswith(("{", "[")):
        with suppress(ValueError, RecursionError):
            data = json.loads(text, parse_float=Decimal)
            yield Text(place, "\n".join(_strings(data)), data=data, source=text)
            return
    yield Text(place, text)
    if text.lstrip().startswith("<"):
        yield Text(place, html.unescape(re.sub(r"<[^<>]*>", "", END_OF_LINE.sub("\n", text))), source=text)


def _strings(data: Any) -> Iterator[str]:
    """Yield the strings in JSON. A list of them is joined, since a notebook keeps a cell as a list of lines."""
    if isinstance(data, str):
        yield data
    elif isinstance(data, list) and all(isinstance(line, str) for line in data):
        yield "\n".join(line.removesuffix("\n") for line in data)
    else:
        for part in parts(data):
            yield from _strings(part)


def _in_binary(place: str, content: bytes) -> Iterator[Text]:
    if COMPILED.match(content):
        yield Text(place, content.decode(errors="replace"), is_compiled=True)
    narrow = content.replace(b"\0", b"")  # which makes text of UTF-16 or UTF-32 with no mark at its start
    if not any(sign in narrow for sign in SIGNS_OF_WORK):
        return  # or chance alone would put a right answer in a large picture
    runs = PRINTABLE.findall(content)
    for lines in (PRINTABLE.findall(narrow), runs, runs[::-1]):  # Vim's swap files have the last line first
        yield Text(place, b"\n".join(lines).decode(errors="replace"), source="")
