"""The folder that `handout` and `export` write in: what may go there, and what an earlier run left in it."""

import shutil
from collections.abc import Iterator
from pathlib import Path

from pacproofs.errors import InputError
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.marks import Finding
from pacproofs.grading.publish.export import HANDOUT, STARTER
from pacproofs.grading.publish.leaks.search import LeakSearch
from pacproofs.support.files import inside

SITE, SITE_PAGE, SITE_FILES = "site", "index.html", "_static"
CLIENT_FILES = "prairielearn/clientFilesQuestion"
AUTOGRADERS = ("gradescope.zip", "prairielearn")
# PrairieLearn and web servers give out all that is in folders of these names.
SERVED = {"clientFilesQuestion", "clientFilesCourse", "clientFilesAssessment", "clientFilesCourseInstance"}
SERVED |= {"public_html", "htdocs"}


def default_output(assignment: Assignment) -> Path:
    return assignment.folder / "export"


def check_folder(assignment: Assignment, output: Path, *, for_autograder: bool) -> None:
    """Refuse an output inside the starter, and for an autograder any folder that students get."""
    folder = output.resolve()
    with inside(str(output)):
        if folder.is_relative_to((assignment.folder / "starter").resolve()):
            raise InputError("students get the starter's folder", "give --output another", code="bad-output-folder")
        if for_autograder and (why := _why_public(assignment, folder)):
            cause = f"{why}, and the autograder holds the key"
            raise InputError(cause, "give --output a folder of its own", code="bad-output-folder")


def _why_public(assignment: Assignment, folder: Path) -> str:
    """Say why students can get what is in this folder. It is empty if they cannot."""
    for above in (folder, *folder.parents):
        is_site = (above / SITE_PAGE).is_file() and (above / SITE_FILES / "pacproofs").is_dir()
        if is_site or above.name in SERVED:
            return f"students get all that is in {above}"
    default = default_output(assignment).resolve()
    if folder.is_relative_to(default / SITE):
        return f"students get all that is in {default / SITE}"
    has_autograder = any((folder / name).exists() for name in AUTOGRADERS)
    if folder != default and (folder / STARTER).is_file() and not has_autograder:
        return "`handout` wrote this folder for students"
    return ""


def withdraw_leaks(search: LeakSearch, output: Path) -> Iterator[Finding]:
    """Delete each starter of an earlier run that gives marks away. Another file in the site is only reported."""
    site, client_files = output / SITE, output / CLIENT_FILES
    if _leaks(search, output, [output / STARTER]):
        yield _delete(output / STARTER)
    if _leaks(search, site, [site / STARTER]):
        yield _delete(site / STARTER)
        if (site / SITE_PAGE).is_file():  # which shows that starter's answers.toml
            yield _delete(site / SITE_PAGE)
    if _leaks(search, client_files, [path for path in client_files.glob("*") if path.name != HANDOUT]):
        yield _delete(client_files)
    if (site / SITE_FILES / "pacproofs").is_dir():
        ours = (STARTER, SITE_PAGE, HANDOUT)
        others = [path for path in site.rglob("*") if path.name not in ours]
        yield from _leaks(search, site, [path for path in others if not path.is_relative_to(site / SITE_FILES)])


def _leaks(search: LeakSearch, folder: Path, paths: list[Path]) -> list[Finding]:
    files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in sorted(paths) if path.is_file()}
    return search.findings(files, str(folder))


def _delete(path: Path) -> Finding:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()
    subject = f"{path}, from an earlier run, gave marks away, and was deleted. Take down any copy of it"
    return Finding(True, subject, is_note=True)
