"""Whose file it is, from the name that PrairieLearn gave it in a download.

It joins the parts of a name with underscores, which a question and a file may hold too. So a name is split only
where the whole download agrees: on one question, and on a number for each submission that no other student has.

    files_for_manual_grading.zip    UID_UIN_QUESTION_SUBMISSION_FILE, or TEAM_QUESTION_SUBMISSION_FILE
    final_, best_, all_files.zip    UID_INSTANCE_QUESTION_VARIANT_TRY_SUBMISSION_FILE, or the same with TEAM
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pacproofs.errors import InputError
from pacproofs.grading.intake.filenames import MOODLE, Owner, owners_named_in
from pacproofs.grading.intake.submissions import WANTED

ZIP_NAME = re.compile(r"(files_for_manual_grading|(final|best|all)_files)\W*\d*\W*(\.zip)?$")
STUDENT = re.compile(r"(?P<id>[^/@]+@[^/_]+)_(?P<rest>.+_\d+_.+)")
TEAM = re.compile(r"(?P<id>[0-9A-Za-z]+)_(?P<rest>.+_\d+_.+)")  # PrairieLearn allows no other signs in its name
SUBMISSION = re.compile(r"_(?P<upload>\d{1,18})(?=_.)")
TRY_AND_SUBMISSION = re.compile(r"(?=_\d{1,3}_\d{1,4}_(?P<upload>\d{1,18})_.)")
INSTANCE = re.compile(r"\d{1,2}_")


class Name(NamedTuple):
    id: str
    rest: str


def may_be_from_prairielearn(name: str) -> bool:
    return "@" in name or bool(TEAM.fullmatch(name))


def prairielearn_owners(paths: Sequence[str], download: str) -> dict[str, Owner]:
    """The owners of those paths that have one. There are none unless the download is PrairieLearn's."""
    is_certain = bool(ZIP_NAME.search(download))
    students = _names(paths, STUDENT)
    # A file from Canvas or Moodle may have an address in its name too, but only after that platform's numbers.
    has_address = any(not re.search(r"_\d+_", name.id) for name in students.values())
    if students and (is_certain or has_address):
        return _only_split(students, _splits(students, has_uin=True))
    teams = _team_names(paths)
    if not teams:
        return {}
    if is_certain:
        return _only_split(teams, _splits(teams, has_uin=False))
    if not _may_be_teams(teams, paths):
        return {}
    splits = _splits(teams, has_uin=False)
    return _only_split(teams, splits) if splits else {}


def _names(paths: Sequence[str], pattern: re.Pattern[str]) -> dict[str, Name]:
    """Find a name of this pattern in each path. It may stand inside any folders but a student's own."""
    names = {}
    for path in paths:
        parts = path.split("/")
        for index, part in enumerate(parts):
            if MOODLE.fullmatch(part):
                break
            if match := pattern.fullmatch("/".join(parts[index:])):
                names[path] = Name(match["id"], match["rest"])
                break
            if owners_named_in(part):
                break
    return names


def _team_names(paths: Sequence[str]) -> dict[str, Name]:
    """Find the teams' names, below any folder round them all. One such as week_2 looks like the start of a name."""
    folders = [path.split("/")[:-1] for path in paths]
    depth = 0
    for level in zip(*folders, strict=False):
        if len(set(level)) > 1:
            break
        depth += 1
    inner = {path.split("/", depth)[-1]: path for path in paths}
    names = _names(list(inner), TEAM)
    if len({name.id for name in names.values()}) > 1:
        return {inner[path]: name for path, name in names.items()}
    return _names(paths, TEAM)


def _may_be_teams(teams: Mapping[str, Name], paths: Sequence[str]) -> bool:
    """Whether several handed in work, under names that do not make sense as Canvas's or Moodle's."""
    work = [path for path in paths if path.lower().endswith(WANTED)]
    named = [teams[path].id for path in work if path in teams]
    if len(set(named)) < 2 or 2 * len(named) <= len(work):
        return False
    names_by_id: dict[str, str] = {}
    for path in teams:
        owners = owners_named_in(path)
        if not owners:
            return True
        if names_by_id.setdefault(owners[-1].id, owners[-1].name) != owners[-1].name:
            return True
    return False


def _splits(names: Mapping[str, Name], has_uin: bool) -> list[dict[str, Owner]]:
    """List every way to split all the names, one for each question that they may be for."""
    if all(INSTANCE.match(name.rest) for name in names.values()):
        readings = {path: _readings(name, TRY_AND_SUBMISSION, skip_first=True) for path, name in names.items()}
        if splits := _agreed(readings):
            return splits
    return _agreed({path: _readings(name, SUBMISSION, skip_first=has_uin) for path, name in names.items()})


def _readings(name: Name, numbers: re.Pattern[str], skip_first: bool) -> dict[str, Owner]:
    """Split one name wherever `numbers` matches. Each reading is filed under the question that it implies."""
    rest = name.rest.partition("_")[2] if skip_first else name.rest
    owners = []
    for match in numbers.finditer(rest):
        question, file = rest[: match.start()], rest[match.end("upload") + 1 :]
        if question:
            upload = int(match["upload"])
            owners.append(
                Owner("prairielearn", name.id, name.id, late=False, upload=upload, prefix=question, file=file)
            )
    # Submissions are numbered across a whole server, so the 2 of week_2 is not likely to be one.
    likely = [owner for owner in owners if owner.upload >= 100]
    return {owner.prefix: owner for owner in likely or owners}


def _agreed(readings: Mapping[str, dict[str, Owner]]) -> list[dict[str, Owner]]:
    """Keep each question that every name can be for, if no two students then share a submission's number."""
    splits = []
    for question in next(iter(readings.values())):
        if not all(question in owners for owners in readings.values()):
            continue
        split = {path: owners[question] for path, owners in readings.items()}
        submissions = {(owner.upload, owner.id) for owner in split.values()}
        if len(submissions) == len({upload for upload, _ in submissions}):
            splits.append(split)
    return splits


def _only_split(names: Mapping[str, Name], splits: list[dict[str, Owner]]) -> dict[str, Owner]:
    if not splits:
        cause = "it has files for several questions, or some were renamed"
        raise InputError(cause, "unzip it, and name only this assignment's files", code="ambiguous-download")
    if len(splits) > 1:
        path = next(iter(names))
        questions = " or ".join(f"'{split[path].prefix}'" for split in splits)
        cause = f"the question in the name {path} may be {questions}"
        raise InputError(cause, "grade a download that has other students too", code="ambiguous-download")
    return splits[0]
