"""The UUID under which PrairieLearn keeps a question's work. It moves with the assignment's folder."""

import json
from contextlib import suppress
from pathlib import Path
from uuid import NAMESPACE_URL, UUID, uuid5

from pacproofs.errors import InputError
from pacproofs.grading.assignment import Assignment
from pacproofs.grading.writing import write_file
from pacproofs.support.files import inside, read_text

FILE = "prairielearn-uuid.txt"  # the UUID, and on a second line the name of the folder that it was made for


def question_uuid(assignment: Assignment, output: Path) -> str:
    """Return the assignment's UUID. The first export chooses it, and a copy of the folder gets a new one."""
    folder = assignment.folder.resolve()
    from_path = str(uuid5(NAMESPACE_URL, folder.as_uri()))
    uuid, made_for = _saved(folder)
    if not uuid:
        uuid = _exported(output, assignment.title) or _exported(folder / "export", assignment.title) or from_path
    elif made_for == folder.name:
        return uuid
    elif _is_copy(folder, folder.parent / made_for, uuid):
        uuid = from_path
    write_file(folder / FILE, f"{uuid}\n{folder.name}\n".encode(errors="replace"))
    return uuid


def _saved(folder: Path) -> tuple[str, str]:
    if not (folder / FILE).is_file():
        return "", ""
    with inside(str(folder / FILE)):
        uuid, _, made_for = read_text(folder / FILE).strip().partition("\n")
        try:
            return str(UUID(uuid.strip())), made_for
        except ValueError:
            cure = "copy that from the question's info.json"
            raise InputError("its first line is not a UUID", cure, code="damaged-record") from None


def _is_copy(folder: Path, original: Path, uuid: str) -> bool:
    """Whether the original is still there with this UUID. A folder that was only renamed leaves none."""
    return _saved(original)[0] == uuid and not original.samefile(folder)


def _exported(output: Path, title: str) -> str:
    """Read the UUID of an earlier export of this title. It is empty if there is none."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        info = json.loads((output / "prairielearn" / "info.json").read_bytes())
        if info["title"] == title:
            return str(UUID(str(info["uuid"])))
    return ""
