"""What tools leave among a student's files. It is not read, but it is named if it may be the student's work."""

import re
from collections.abc import Container
from pathlib import PurePosixPath

_SYSTEM_FILES = r"__MACOSX|\.DS_Store|Thumbs\.db|desktop\.ini|\._[^/]*$"
_CACHES = r"__pycache__|\.(git|hg|svn|idea|vscode|hypothesis|\w+_cache)"
_LIBRARIES = r"site-packages|node_modules|\.tox|\.?v?env/(bin|lib|Lib|lib64|Scripts|include|share)"
_COPIES = r"\.(history|ipynb_checkpoints|virtual_documents)"

CLUTTER = re.compile(rf"(^|/)({_SYSTEM_FILES}|{_CACHES}|{_LIBRARIES}|{_COPIES})(/|$)")
SYSTEM_FILE = re.compile(rf"(^|/)({_SYSTEM_FILES})(/|$)")
CACHE = re.compile(rf"(^|/)({_CACHES})(/|$)")
COPY = re.compile(rf"(?P<folder>.*/)?{_COPIES}/(?P<file>.+)")


def may_be_work(name: str, others: Container[str]) -> bool:
    """Whether a person should hear of this piece of clutter, which came with the files named in `others`."""
    if SYSTEM_FILE.search(name):
        return False
    if CACHE.search(name):
        return name.lower().endswith((".py", ".ipynb", ".toml", ".zip"))
    if copy := COPY.fullmatch(name):
        file = PurePosixPath(copy["file"])
        stem = re.sub(r"(-checkpoint|_\d{14})$", "", file.stem)  # as Jupyter and VS Code name their copies
        original = f"{copy['folder'] or ''}{file.parent / stem}{file.suffix}"
        return original not in others
    return True
