"""The archives that a page loads. The browser's tests run what is in them."""

import gzip
import json

from pacproofs.grading.writing import zipped
from pacproofs.render.live.archives import packed, unzipped


def test_an_archive_gives_back_each_file_and_holds_equal_contents_once():
    files = {"a/lib.so": b"\n\0long" * 9, "a/empty": b"", "a/lib.so.5": b"\n\0long" * 9, "ε\n": b"{}\n"}
    index, _, contents = gzip.decompress(packed(files)).partition(b"\n")
    assert {name: contents[start:end] for name, (start, end) in json.loads(index).items()} == files
    assert len(contents) == 54 + 3


def test_a_wheel_keeps_its_code_data_and_licence_but_not_its_tests_or_headers():
    kept = ["a/__init__.py", "a/testing/b.py", "a/b.so", "a/b.proofs.json", "a-1.dist-info/licenses/LICENSE"]
    dropped = ["a/tests/test_b.py", "a/b.pyi", "a/include/b.h"]
    assert list(unzipped(zipped(dict.fromkeys(kept + dropped, b"")))) == kept
