"""The English of a proof: patterns for the words that carry its logic. In these each formula is one character."""

import re

from pacproofs.claims.prose.sentences import CITATION, DISPLAY, FORMULA, INLINE
from pacproofs.claims.prose.wordings import SUCH_THAT


def _after(*words: str) -> str:
    return "|".join(rf"(?<=\b{word} )" for word in words)


def _not_after(*words: str) -> str:
    return "".join(f"(?<!{word} )" for word in words)


OPENERS = ("and", "now", "first", "next", "then", "so", "we", "us", "also", "may", "can", "finally")
START = rf"(?:^|(?<=[,;:(] )|(?<=\()|{_after(*OPENERS)})"  # of a clause
BEFORE_A_NAME = rf"(?= (?:(?!(?:over|of|on|to|in|from|at|into|the|for|by)\b)[\w-]+ ){{0,4}}{INLINE})"
EVERY = r"(?:all|every|each|any|an?|fixed|arbitrary|such)"
THE_CLAIM = (
    r"(?:it|this|that|(?:the |our |this )?(?:\w+ )?(?:claim|statement|result|formula|identity|inequality|bound"
    r"|equation|equality|proposition|theorem|lemma|assertion|hypothesis|conclusion))"
)
HYPOTHESIS = r"\b[Ii]nducti(?:on|ve) (?:hypothesis|assumption)|\bI\.?H\b"
# A clause ends before one of these.
CLAUSE_END = (
    r"[;:]|\b(?:then|we|so(?! that)|hence|thus|therefore|since|because|it"
    rf"|{_not_after('returned', 'output', 'shattered', 'chosen', 'produced')}by(?! {INLINE})"
    r"|let|define|write|put|fix|suppose|assume|if|note|apply|consider|take|call|gives?|yields?|shows?)\b"
    rf"|(?<=and )set\b|,(?! ?(?:and |or )?(?:{INLINE}|{SUCH_THAT}|that\b|so that|an? |for ))|{CITATION}"
    rf"|{_not_after('with', 'such that', 'event that', '^ that', 'satisfying', 'event', 'be', 'denote', 'as', '^')}"
    rf"{DISPLAY}|$"
)

ASIDES = (
    r"(?i),? (?:for|towards?|by way of|seeking|to (?:get|reach|derive)) (?:the sake of |a )?contradiction,?"
    r"|,? (?:to|on) the contrary,?|,? for (?:now|the moment|brevity|short|convenience),?"
    r"|(?:(?<= that)|(?<=ppose)|(?<=ssume)) (?:we|I) (?:already )?(?:know|have(?: shown| proved)?)(?: that)?(?= \W)"
)
SEEKS_A_CONTRADICTION = (
    r"(?i)\b(?:by|for|towards?|of|seeking|to (?:get|reach|derive)) (?:a )?contradiction|\b(?:to|on) the contrary"
)
MOVES_ON = r"(?i)finally|now\b|next\b|step\b"
REPLACES = r"(?i)\b(?:now|instead|next|other hand|conversely|finally)\b"  # the supposition before
ENDS_CASES = (
    r"(?i)\b(?:either|both|all|any|each|every|the two|these) (?:\w+ )?cases?\b|\beither way"
    r"|^(?:combining|altogether|in conclusion|to conclude|putting)"
)
SPEAKS_OF_THE_LEARNER = r"\b(?:learner|ERM|algorithm|output|returned)"
EXPLAINS = r"(?i)here|the (?:\w+ ){1,3}?(?:(?:in)?equalit|step|line|bound)|this (?:is|uses|holds|follows)"
WITHOUT_DOLLARS = (
    rf"(?i)((?:now |first )?(?:fix|let|take|suppose|assume|define|for|if) )((?:(?!{FORMULA}|{CITATION}).)*)"
)
SPELLS_OUT = rf"[,:]? ?(?:that is|namely|so|meaning)?,? ?(?:that )?({FORMULA})"
VALUES = (
    r"\)?,? ?\(?(?:(?:now |can be |may be |is )?(?:applied|applies|holds|used)(?: here)?,? )?"
    rf"(?:with|at|to|for|taking|where) ((?:{INLINE}(?:,? (?:and )?)?)+)"
)

# Before a display.
ANNOUNCES = (
    r"(?i)\b(?:(?:we|I) (?:\w+ ){0,3}?(?:claim|show|prove)|(?:to|us) (?:show|prove)(?! (?:this|it)\b)|goal|aim|^claim"
    r"|suffices)\b(?: (?!\bwe\b|\bnote\b)[^ ,]+){0,9}?[ :,]*$"
)
CONCLUDES = r"(?i)\b(?:this|which) (?:shows|proves)"
LEAVES_FOR_LAST = r"(?i)suffic|enough|remains|goal|aim|want|need|must"
BY_INDUCTION = r"(?i)\binduction\b(?! hyp| step| ass)"
INTRODUCES = r"(?i)\b(?:let|define[ds]?|write|set|put|denote|where|choose|take)\b[^,]{0,40}$"
# After one.
CONDITIONS = "whenever|when|if|provided|as long as|where|with"
AFTER_A_DISPLAY = (
    r",? ?\(?(?:(?:which )?(?:holds|is true|is valid) )?"
    rf"(?P<opener>for(?! (?:the|this|that|which)\b)|{CONDITIONS})\b"
)
LEADS_TO_A_DISPLAY = rf",? (?:then |we (?:\w+ ){{1,2}})?{DISPLAY}"

# Each has the name of the reader's method that acts on it. Where two match, the first counts.
PATTERNS = {
    "display": DISPLAY,
    "bare_case": rf"^{INLINE}$",
    "deny_the_claim": (
        r"\b(?:assum|suppos)\w+,? (?:that )?(?:(?:not|otherwise|the contrary|the opposite)(?=$|[,:;])"
        rf"|{THE_CLAIM} (?:is false|were false|fails|does not hold|is not true|is not so)(?! for))"
    ),
    "assume_the_claim": (
        r"\b(?:assum|suppos)\w+,? (?:(?:now|inductively|next|as the \w+ hypothesis|by induction),? )*(?:that )?"
        rf"(?:{THE_CLAIM} )?(?:(?:already )?"
        r"(?:holds?|is true|true|is valid|is correct|is proved|has been \w+|to hold|to be true) "
        rf"(?:for|at|when|with|up to)|(?<=[a-z] ){_not_after('that', 'assume', 'suppose')}for)\b"
    ),
    "call": (
        rf"(?:\b(?:call|say(?: that)?) (?:an? \w+ ?)?{INLINE}?|^an? \w+ ?{INLINE}?(?= is )) ?(?:is )?"
        r"(?:called |said to be )?'?(?P<adjective>[a-z]{3,})'? (?:if and only if|iff?|when(?:ever)?)\b"
    ),
    "inline": INLINE,
    "citation": CITATION,
    "contradiction": r"(?<!by )\bcontradict|\bis (?:absurd|impossible)|\bcontrary to",
    "end_induction": r"\b(?:complet|clos|finish|conclud|end)\w* the induct|induction is (?:complete|done|finished)",
    "inductive_step": rf"\binducti(?:on|ve) (?:step|case)|^step case|{HYPOTHESIS}",
    "base": r"\bbase case|\binduction bas(?:e|is)|^bas(?:e|is)\b(?: step)?",
    "induction": (
        r"\binduct(?:ion|ing)?\b"
        rf"(?: (?:on|over|in) (?:the \w+ (?:of )?)?(?:(?P<variable>{INLINE})|(?P<letter>[a-zA-Z])\b))?"
    ),
    "derivative": rf"\b(?:with respect to|(?:derivatives?|differentiat\w+|function) (?:in|of|by)) {INLINE}",
    "otherwise": rf"{START}(?:otherwise|else|if not(?=,)|in the (?:other|remaining) case(?! ?,? ?{INLINE}))\b",
    "case": r"^case\b(?: \(?(?:\d|[ivab]+\b)\)?)?",
    "suppose": (
        r"\b(?:suppos(?:e|ing)|assum(?:e|ing))\b|(?<!only )(?<!even )"
        r"\b(?:if(?! and only)|when(?:ever)?|provided|in (?:the )?case(?: where)?|on the event(?: that)?)\b"
        rf"(?=(?: that| instead| now)?,? (?:\w+ ){{0,3}}{FORMULA})"
    ),
    "for_a_value": rf"\bfor(?= {INLINE})",
    "fix": (
        rf"\b(?:let|fix(?:ing)?|define|denote)\b(?! us\b)|(?:\bfor(?= {EVERY}\b)|\bthere (?:is|exists?|are)"
        rf"|{START}(?:take|consider|pick|choose|given|write|set|put|with)"
        rf"|\b(?:taking|choosing|setting|writing|putting|letting|where)){BEFORE_A_NAME}"
    ),
}
CUE = re.compile("|".join(f"(?P<{name}>{pattern})" for name, pattern in PATTERNS.items()), re.IGNORECASE)
