"""Whose file it is, from the name that Canvas or Moodle gave it in a download."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import log
from statistics import median

from pacproofs.grading.marks import Platform

MOODLE = re.compile(r"(?P<name>[^/]+?)(_(?P<id>\d+))?_assignsubmission_[a-z]+(_|$)(?P<file>.*)")
_UPLOAD = r"((?P<upload>\d+)_|(?=(text|link)\.html$))(?P<file>.+)"
ANONYMOUS = re.compile(rf"(?P<late>LATE_)?(?P<name>anon)_(?P<id>[A-Za-z0-9]{{5}})_{_UPLOAD}")
QUIZ = re.compile(r"(?P<name>((?!_\d+_\d).)*?)(?P<id>\d+)_question_\d+_(?P<upload>\d+)_(?P<file>.+)")
# Canvas takes _1_ out of a name, so only its end can be a number, as in team_1.
_NAME = r"((?!_\d+_|_LATE_\d).)+?"
_NUMBERS = rf"_(?P<late>LATE_)?(?P<id>\d+)_{_UPLOAD}"
PERSON = re.compile(rf"(?P<name>{_NAME}){_NUMBERS}")
GROUP = re.compile(rf"(?P<name>{_NAME}_\d+){_NUMBERS}")


@dataclass(frozen=True)
class Owner:
    """One reading of a file's name."""

    platform: Platform
    name: str
    id: str
    late: bool
    upload: int  # Canvas's number for the file, PrairieLearn's for the submission, or 0
    prefix: str  # with which a file of feedback must start, or PrairieLearn's name for the question
    file: str  # what the student called it
    is_anonymous: bool = False


def owners_named_in(path: str) -> list[Owner]:
    """List whose file this may be. The download may have been put in a folder, and a student's zip unpacked."""
    parts = path.split("/")
    for index, part in enumerate(parts):
        rest = parts[index + 1 :]
        if match := MOODLE.fullmatch(part):
            file = "/".join(filter(None, [match["file"], *rest]))
            name = match["name"]
            return [Owner("moodle", name, match["id"] or name, late=False, upload=0, prefix="", file=file)]
        for patterns in ([ANONYMOUS], [QUIZ], [PERSON, GROUP]):
            matches = [pattern.fullmatch(part) for pattern in patterns]
            if any(matches):
                return [_on_canvas(match, rest) for match in matches if match]
    return []


def _on_canvas(match: re.Match[str], rest: list[str]) -> Owner:
    groups = match.groupdict()
    upload = _number(groups["upload"] or "0")
    return Owner(
        platform="canvas",
        name=groups["name"] or "student",
        id=groups["id"],
        late=bool(groups.get("late")),
        upload=upload,
        prefix=match.string[: match.start("file")] if upload else "",
        file="/".join([groups["file"], *rest]),
        is_anonymous=match.re is ANONYMOUS,
    )


def _number(digits: str) -> int:
    """Read only the first digits. A name may have thousands, which Python refuses to convert."""
    return int(digits[:30])


def choose_owners(readings: Sequence[list[Owner]]) -> list[Owner | None]:
    """Choose one reading of each name, by comparing it with the names that have only one.

    a_1_55_900_x.py may be the file 900_x.py of student 1, or the file x.py of the group a_1.
    """
    certain = [options[0] for options in readings if len(options) == 1]
    known = {(owner.name, owner.id) for owner in certain}
    # The upload numbers of one download are of a size, and so are its ids.
    uploads = [owner.upload for owner in certain if owner.upload]
    ids = [_number(owner.id) for owner in certain if owner.platform == "canvas" and not owner.is_anonymous]
    usual_upload = median(uploads) + 1 if uploads else 0
    usual_id = median(ids) + 1 if ids else 0
    # Each file has an upload number of its own, so one that several files would share is not one.
    doubtful = [options for options in readings if len(options) > 1]
    claimed = {(options[-1].prefix, owner.upload) for options in doubtful for owner in options}
    uses = Counter(upload for _, upload in claimed)

    def distance_from_usual(owner: Owner) -> float:
        pairs = (owner.upload, usual_upload), (_number(owner.id), usual_id)
        return sum(abs(log(number / usual)) for number, usual in pairs if number and usual)

    def choose(options: list[Owner]) -> Owner | None:
        if len(options) < 2:
            return options[0] if options else None
        person, group = options
        for owner in options:
            if (owner.name, owner.id) in known:
                return owner
        if group.upload and uses[person.upload] != uses[group.upload]:
            return min(options, key=lambda owner: uses[owner.upload])
        if uploads or ids:
            return min(options, key=distance_from_usual)
        is_small_for_an_id = _number(person.id) < 100
        group_has_lower_upload = 0 < group.upload <= person.upload
        return group if is_small_for_an_id and not group_has_lower_upload else person

    return [choose(options) for options in readings]
