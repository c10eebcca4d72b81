"""Splitting the platforms' downloads by student."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from pacproofs.grading.gradebook.attachments import suitability
from pacproofs.grading.intake.clutter import CLUTTER, may_be_work
from pacproofs.grading.intake.filenames import Owner, choose_owners, owners_named_in
from pacproofs.grading.intake.prairielearn_names import ZIP_NAME, may_be_from_prairielearn, prairielearn_owners
from pacproofs.grading.intake.submissions import WANTED, Entry, Submission, one_submission, printable
from pacproofs.grading.marks import Origin
from pacproofs.support.files import inside

UNPACKING_SECONDS = 10


@dataclass(frozen=True)
class Intake:
    submissions: list[Submission]  # a student who is in several downloads has one for each
    strays: list[str]  # the files of a download that bear no student's name


@dataclass
class _File:
    entry: Entry
    name: str  # as it stands in the download
    readings: list[Owner] = field(default_factory=list)  # whose it may be, by its name
    owner: Owner | None = None  # the reading that was chosen

    @property
    def label(self) -> str:
        """The part of the name that can say whose it is. What stands inside a tool's folder cannot."""
        clutter = CLUTTER.search(self.name) if self.entry.is_clutter else None
        return self.name[: clutter.start()] if clutter else self.name


@dataclass
class _Argument:
    """A path that was named on the command line."""

    path: Path
    whole: Submission
    files: list[_File] = field(default_factory=list)
    is_piece: bool = False  # of a download, whose files or folders a shell has listed one by one

    def list_files(self, as_piece: bool) -> None:
        """List its files. Those of a piece have its own name in front, as they have in the whole download."""
        self.is_piece = as_piece
        self.files = []
        for entry in self.whole.entries:
            is_itself = entry.path == self.path and entry.member is None
            name = f"{self.path.name}/{entry.name}" if as_piece and not is_itself else entry.name
            self.files.append(_File(entry, name))


def find_submissions(paths: Iterable[Path]) -> Intake:
    """Take each path for one submission, unless its files are named as a platform names those of a class."""
    distinct = {path.resolve(): path for path in paths}.values()
    arguments = [_Argument(path, one_submission(path)) for path in distinct]
    _read_names(arguments)
    files = [file for argument in arguments for file in argument.files]
    for file, owner in zip(files, choose_owners([file.readings for file in files]), strict=True):
        file.owner = owner
    uses_of_name = Counter(argument.whole.name for argument in arguments)
    students: dict[object, list[tuple[Owner, Entry]]] = {}
    others: list[Submission] = []
    strays: list[str] = []
    for argument in arguments:
        path, whole = argument.path, argument.whole
        if not _is_download(argument.files):
            is_unique = uses_of_name[whole.name] == 1
            others.append(whole if is_unique else replace(whole, name=printable(str(path))))
            continue
        download = path.parent if argument.is_piece else path
        names = {file.name for file in argument.files}
        for file in argument.files:
            entry, owner = file.entry, file.owner
            if owner:
                # A download from PrairieLearn may have several submissions by one student.
                number = owner.upload if owner.platform == "prairielearn" else None
                student = (download, owner.platform, owner.id, number)
                students.setdefault(student, []).append((owner, _as_handed_in(file, owner)))
            elif not entry.is_clutter:
                source = printable(f"{path.resolve()}/{entry.name}")
                strays.append(source)
                if entry.name.lower().endswith(WANTED):
                    others.append(Submission(source.rpartition("/")[2], entries=[entry], source=source))
            elif may_be_work(file.name, names) and (clutter := CLUTTER.search(entry.name)):
                tools_folder = entry.name[: clutter.end()].rstrip("/")
                strays.append(printable(f"{path.resolve()}/{tools_folder}"))
    return Intake([*map(_student, students.values()), *others], list(dict.fromkeys(strays)))


def _as_handed_in(file: _File, owner: Owner) -> Entry:
    """Give the file's entry the name that the student gave it, without what the platform added."""
    name = (owner.file + file.name.removeprefix(file.label)).lstrip("/")
    return replace(file.entry, name=name or file.name.rpartition("/")[2])


def _read_names(arguments: Sequence[_Argument]) -> None:
    """Give each file its readings. Paths in one folder that have a platform's names are pieces of one download."""
    pieces: dict[Path, list[_Argument]] = {}
    for argument in arguments:
        name = argument.path.name
        if not ZIP_NAME.search(name) and (owners_named_in(name) or may_be_from_prairielearn(name)):
            pieces.setdefault(argument.path.parent, []).append(argument)
        else:
            _read_download([argument], argument.path, as_pieces=False)
    for folder, listed in pieces.items():
        if len(listed) == 1 and _holds_several_students(listed[0]):  # as cs_446_2026_submissions.zip does
            continue
        _read_download(listed, folder, as_pieces=True)
        for argument in listed:
            is_named = owners_named_in(argument.path.name) or any(map(_is_from_prairielearn, argument.files))
            if not is_named:
                _read_download([argument], argument.path, as_pieces=False)


def _read_download(arguments: Sequence[_Argument], download: Path, as_pieces: bool) -> None:
    """List the files of one download, and read their names as PrairieLearn's, or else as Canvas's or Moodle's."""
    for argument in arguments:
        argument.list_files(as_pieces)
    files = [file for argument in arguments for file in argument.files]
    with inside(str(download)):
        owners = prairielearn_owners([file.label for file in files if file.label], download.name)
    for file in files:
        if not owners:
            file.readings = owners_named_in(file.label)
        elif file.label in owners:
            file.readings = [owners[file.label]]


def _is_from_prairielearn(file: _File) -> bool:
    return any(owner.platform == "prairielearn" for owner in file.readings)


def _holds_several_students(argument: _Argument) -> bool:
    """Read the path as a whole download, and say whether most of its work is by several named students."""
    _read_download([argument], argument.path, as_pieces=False)
    work = [file for file in argument.files if file.label.lower().endswith(WANTED)]
    names = [file.readings[0].name for file in work if file.readings]
    return len(set(names)) > 1 and 2 * len(names) > len(work)


def _is_download(files: Sequence[_File]) -> bool:
    """Whether these files are a platform's download. A date in a student's file name can look like Canvas's numbers."""
    named = [file.owner for file in files if file.owner]
    if any(owner.platform == "moodle" or owner.is_anonymous for owner in named):
        return True
    strays = sum(not file.owner and file.label.lower().endswith(WANTED) for file in files)
    several = len({owner.id for owner in named}) > 1
    has_a_day = any(owner.platform == "canvas" and 0 < owner.upload < 100 for owner in named)
    return len(named) > strays and (several or not has_a_day)


def _student(files: list[tuple[Owner, Entry]]) -> Submission:
    """Make one student's submission from their files in a download."""
    owners, entries = [owner for owner, _ in files], [entry for _, entry in files]
    last = max(owners, key=lambda owner: owner.upload)
    newest = max(entries, key=lambda entry: (not entry.is_clutter, entry.time))
    prefix, attachment = last.prefix, ""
    if last.platform == "canvas":
        best = max(owners, key=lambda owner: (bool(owner.prefix), suitability(owner.file), owner.upload))
        prefix, attachment = best.prefix, best.file.partition("/")[0]
    origin = Origin(
        platform=last.platform,
        prefix=printable(prefix),
        attachment=printable(attachment),
        is_anonymous=last.is_anonymous,
        newness=(last.upload, newest.time, entries[0].path.lstat().st_mtime),
        has_true_date=_has_true_date(newest),
    )
    late = any(owner.late for owner in owners)
    return Submission(printable(last.name), printable(last.id), late, entries, origin=origin)


def _has_true_date(entry: Entry) -> bool:
    """Whether its date is that of the upload. Some tools date a file by the moment at which they unpack it."""
    if entry.member is not None:
        return True
    return abs(entry.path.lstat().st_ctime - entry.time) > UNPACKING_SECONDS
