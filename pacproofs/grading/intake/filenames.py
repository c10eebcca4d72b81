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
PERSON, GROUP = (
    re.compile(rf"(?P<name>((?!_\d+_|_LATE_\d).)+?{end})_(?P<late>LATE_)?(?P<id>\d+)_{_UPLOAD}")
    for end in ("", r"_\d+")
)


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
    """Whose file this may be. The download may have been put in a folder, and a student's zip unpacked."""
    parts = path.split("/")
    for index, part in enumerate(parts):
        rest = parts[index + 1 :]
        if found := MOODLE.fullmatch(part):
            file = "/".join(filter(None, [found["file"], *rest]))
            return [Owner("moodle", found["name"], found["id"] or found["name"], False, 0, "", file)]
        for patterns in ([ANONYMOUS], [QUIZ], [PERSON, GROUP]):
            if matches := [found for pattern in patterns if (found := pattern.fullmatch(part))]:
                return [_on_canvas(found, rest) for found in matches]
    return []


def _on_canvas(found: re.Match[str], rest: list[str]) -> Owner:
    late, upload = bool(found.groupdict().get("late")), int((found.groupdict().get("upload") or "0")[:30])
    prefix = found.string[: found.start("file")] if upload else ""
    file = "/".join([found["file"], *rest])
    return Owner("canvas", found["name"] or "student", found["id"], late, upload, prefix, file, found.re is ANONYMOUS)


def choose_owners(readings: Sequence[list[Owner]]) -> list[Owner | None]:
    """Is a_1_55_900_x.py the file 900_x.py of student 1, or the file x.py of the group a_1? The other names tell."""
    sure = [options[0] for options in readings if len(options) == 1]
    known, uploads = {(owner.name, owner.id) for owner in sure}, [owner.upload for owner in sure if owner.upload]
    ids = [int(owner.id[:30]) for owner in sure if owner.platform == "canvas" and not owner.is_anonymous]
    # Each file has an upload number of its own, and those of one download are of a size. So are its ids.
    uses = Counter(upload for _, upload in {(o[-1].prefix, r.upload) for o in readings for r in o if len(o) > 1})
    usual_upload, usual_id = (median(numbers) + 1 if numbers else 0 for numbers in (uploads, ids))

    def distance(owner: Owner) -> float:
        pairs = (owner.upload, usual_upload), (int(owner.id[:30]), usual_id)
        return sum(abs(log(number / usual)) for number, usual in pairs if number and usual)

    def choose(person: Owner, group: Owner) -> Owner:
        for owner in (person, group):
            if (owner.name, owner.id) in known:
                return owner
        if group.upload and uses[person.upload] != uses[group.upload]:
            return min(person, group, key=lambda owner: uses[owner.upload])
        if uploads or ids:
            return min(person, group, key=distance)
        return group if int(person.id[:30]) < 100 and not 0 < group.upload <= person.upload else person

    return [choose(*options) if len(options) > 1 else next(iter(options), None) for options in readings]
