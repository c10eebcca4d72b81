"""Telling a sentence that states something from one that asks, instructs or holds a place."""

import re
from collections.abc import Iterator

MOST_WORDS_OF_PLACEHOLDER = 20
WORDS = re.compile(r"\b[^\W\d]{2,},? [^\W\d]+,? [^\W\d]{2,}")
NUMBER = r"(?<![\w.])\d+(?:\.\d+)?(?![\w%]|\.\d)"
END_OF_SENTENCE = re.compile(r"(?<=[.?!;:])\s+")
# An instruction to write something, whatever its subject is.
TO_WRITE = re.compile(
    r"""(?ix) ^\W* (please\ |briefly\ |todo\ )*
    (write|type|replace|explain|put|fill|describe|discuss|justify|complete|finish
    |(say|state|argue|show)\ (why|how|what|whether|your)
    |(give|provide|sketch)\ (an?|your)\ (\w+\ )?(argument|proof|reason|explanation|answer))\b
    | \b(goes|answer|your\ \w+)\ here\W*$"""
)
# A sentence with no other words than these is about the answer, and says nothing of the subject.
ABOUT_THE_ANSWER = re.compile(
    r"""(?x) your|my|own|answers?|arguments?|proofs?|reasons?|reasoning|explanation|justification|solution|response|work
    |text|sketch|example|counterexample|sentences?|words?|paragraphs?|lines?|pages?|characters|marks?|marked|graded|hand
    |give|add|enter|insert|provide|state|show|use|keep|aim|leave|delete|remove|be|is|are|go|goes|do|will|should|must|can
    |short|brief|briefly|concise|clear|full|plain|english|long|enough|suffices?|fine|expected|max|maximum|limit|please
    |one|two|three|four|five|six|ten|half|few|couple|several|about|around|most|least|more|than|up|under|no|not|yet|only
    |a|an|the|this|it|or|and|of|in|at|to|for|by|with|here|below|todo|fixme|tbd|placeholder|worth"""
)
POINTS = re.compile(r"(?i)\bworth \S+ \w+|\(\d[\d.]* (?:points?|pts?|marks?)\)")
# How a sentence starts if it sets a task or helps with one.
GUIDES = re.compile(
    r"""(?ix) \W* (hints?|tips?|see|read|look|think|try|recall|let|suppose|assume|consider|take|use|give|find|compute
    |show|prove|state|argue|answer|round|submit|hand|upload|run|do|please|you|for\ example|good\ luck)\b"""
)
EQUALS = re.compile(r"\b(?:is|are|equals|be|get|need)(?: exactly| at least)? |(?<![=<!])=(?!=)|\\geq?\b|≥")
# Where a value ends: with its maths or its clause, or at a word that is not a function's name.
END_OF_VALUE = re.compile(r"\$|[,.;:!](?: |$)(?![^()]*\))| (?=[a-z]{2,}(?: [a-z]|[,.;:!]|$))")


def sentences(text: str) -> list[str]:
    return END_OF_SENTENCE.split(text.strip())


def is_placeholder(sentence: str) -> bool:
    """Whether it is short, and is an instruction to write or a measure of length.

    >>> is_placeholder("Two or three sentences."), is_placeholder("Your ray holds both points.")
    (True, False)
    """
    words = re.findall(r"[^\W\d_]+", POINTS.sub("", sentence).casefold())
    is_short = len(words) <= MOST_WORDS_OF_PLACEHOLDER
    return is_short and (bool(TO_WRITE.search(sentence)) or all(map(ABOUT_THE_ANSWER.fullmatch, words)))


def asks(sentence: str) -> bool:
    return sentence.rstrip("*_) ").endswith("?") or bool(TO_WRITE.search(sentence))


def statements(paragraph: str) -> list[str]:
    """List the sentences that state something, without hints, instructions, or what leads up to a question."""
    stated: list[str] = []
    for sentence in re.split(r"(?<=[.?!])\s+", paragraph.strip()):
        if asks(sentence):
            stated = []
        elif not GUIDES.match(sentence):
            stated.append(sentence)
    return stated


def stated_values(sentence: str) -> Iterator[tuple[str, bool]]:
    """Yield each thing that the sentence says something is, and whether a word follows that.

    >>> list(stated_values("There are m + 1 ways, so the dimension is 1."))
    [('m + 1', True), ('1', False)]
    """
    for equals in EQUALS.finditer(sentence):
        rest = sentence[equals.end() :].lstrip(" $*`")
        end = END_OF_VALUE.search(rest)
        if end:
            yield rest[: end.start()], end[0] == " "
        else:
            yield rest, False
