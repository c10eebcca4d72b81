"""The scanner of TOML, against tomllib."""

import tomllib
from random import Random

import pytest

from pacproofs.errors import InputError, Place
from pacproofs.support.files import parse_toml
from pacproofs.support.toml_lines import Layout, located

ODD = """\
# a = 1
a . "b.c" . 'd' = [ 1.5, [ 1979-05-27 07:32:00.5, { e = '''x''''', f.g = "#]" } ], # ]
  \"\"\"\\
     y\\"\\u00e9\"\"\"\", ]
[[ t ]]
[[t.u]]
[[t]]
[t.v]
"" = -inf
[[t.u]]
1 = ''
[[t.u]]
w = {}
"""


def paths(value, keys=()):
    parts = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, part in parts:
        yield (*keys, key), part
        yield from paths(part, (*keys, key))


def edits(count):
    rng = Random(0)
    for _ in range(count):
        text = ODD
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(["", "", *"[]{}'\"\\,.=# \na1é"]) + text[at + rng.randrange(3) :]
        yield text


def test_every_text_is_either_laid_out_as_tomllib_reads_it_or_refused_on_one_of_its_lines():
    valid = 0
    for text in [ODD, *edits(3000)]:
        try:
            values = dict(paths(parse_toml(text)))
        except InputError as error:
            place = error.diagnostic.place
            assert place.line_text == text.split("\n")[place.line - 1]
            with pytest.raises(tomllib.TOMLDecodeError):
                tomllib.loads(text)
            continue
        valid += 1
        layout = Layout(text)
        assert layout.starts.keys() == values.keys()
        strings = {keys: value for keys, value in values.items() if isinstance(value, str)}
        assert {keys: token.decoded() for keys, token in layout.strings.items()} == strings
    assert valid > 200


def test_a_text_that_is_no_longer_toml_gives_no_line():
    assert located(Place(keys=("a",)), "a = [").line is None
