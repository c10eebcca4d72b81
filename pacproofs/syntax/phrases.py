r"""The notation of a lecture that the grammar lacks: words inside a formula, hats and stars on names, cases and maps.

Each entry rewrites a text into one that the reader knows. It serves proofs, where a formula is not an answer.
"""

import re
from functools import cache, lru_cache

TEXT = r"\\(?:text(?:rm|it|bf|normal|sf|tt)?|mbox)\s*"
STYLE = r"\\(?:math(?:rm|it|sf|tt|bf)|operatorname|text(?:rm|it|sf|tt)?)\s*"
END = r"(?![a-zA-Z])"
GROUP = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
LETTER = r"(?:\\[a-zA-Z]+|(?<![^\W\d])[^\W\d_])"
NAME = rf"{LETTER}(?:_\w+|_\{{\w+\}})?"
ERROR = r"(?:error|err)"
SAMPLE = r"(?:\s+(?:with|on)\s+(?:S\b|the sample))?"
ACCENTS = {"hat": "hat", "widehat": "hat", "bar": "bar", "overline": "bar", "tilde": "tilde", "widetilde": "tilde"}

REWRITINGS = [
    (r"\\_", "_"),
    (rf"\\(?:coloneqq?|triangleq|defeq){END}|≜", ":="),
    (r"\{\\(?:rm|it|sf|cal) +(\w+)\}", r" \1"),
    (
        r"\\mathcal\s*(?:\{D\}|D)\s*\^\s*(?:m|\{m\})(?=\s*(?:\\left|\\[bB]igg?l?)?(?:[(\[]|\\\{))|\bD\^m(?=[(\[])",
        r"\\Pr",
    ),
    (rf"\\math(?:bf|rm|sf)\s*\{{P\}}|\\(?:P|Prob|prob){END}|\bProb\b", r"\\Pr "),
    (rf"\\math(?:bf|rm|sf)\s*\{{E\}}|\\E{END}", r"\\mathbb{E}"),
    (rf"\\eps{END}", r"\\varepsilon "),
    (rf"\\(err|error){END}", r" \1"),
    (r"(\\Pr|\\mathbb\s*\{[PE]\}|\bPr|\bP|\bE|ℙ|𝔼)(?:\\limits|\\nolimits)?\s*_\s*(?:S|\{\s*S\s*\})", r"\1"),
    (r"(?:\\mathbb|\\mathbbm|\\mathbf|\\mathds)\s*\{[1I]\}\s*_\s*\{(" + GROUP + r")\}", r"\\mathbf{1}[\1]"),
    (r"(?<![\w.}])1\s*(?=\[|\\\{)|\bI(?=\[)", r"\\mathbf{1}"),
    (
        rf"\\(?:wide)?hat\s*\{{\s*(?:{STYLE}\{{{ERROR}\}}|{ERROR})\s*\}}|\\(?:wide)?hat\s*{STYLE}\{{{ERROR}\}}",
        " empirical_error",
    ),
    (rf"(?:{STYLE}\{{{ERROR}\}}|(?<![\w\\]){ERROR})\s*_\s*(?:S|\{{\s*S\s*\}})", " empirical_error"),
    (
        rf"({STYLE}\{{{ERROR}\}}|(?<![\w\\]){ERROR})\s*_\s*(?:D|\\mathcal\s*\{{D\}}|\{{\s*(?:D|\\mathcal\s*\{{D\}})\s*\}})",
        r"\1",
    ),
    (r"empirical_error\s*_\s*(?:S|m|\{\s*[Sm]\s*\})", "empirical_error"),
    (rf"{STYLE}\{{(?:empirical|emp)[ _-]{ERROR}\}}|(?<![\w\\])empirical {ERROR}", " empirical_error"),
    (r"(?:\\Pi|Π|\\tau|τ)\s*_\s*(?:H|\\mathcal\s*\{H\}|\{\s*(?:H|\\mathcal\s*\{?H\}?)\s*\})", " growth"),
    (rf"{STYLE}\{{VC-?dim\}}|(?<![\w\\])VC-dim", " vc"),
    (r"\\#|#(?=\s*\\?\{)", r"\\size "),
    (rf"{TEXT}\{{([^{{}}]*)\}}(?=\s*[_^(])", r"\\mathrm{\1}"),
    (rf"{TEXT}\{{([^{{}}]*)\}}", r" \1 "),
    (r"\\mathrm\{([^{}]* [^{}]*)\}", r" \1 "),
    (r"\$", " "),
    (rf"\\[,;: ]|\\q?quad{END}", " "),
    (
        rf"({LETTER})\s*\^\s*(?:\*|\\ast{END}|\\star{END}|\{{\s*(?:\*|\\ast|\\star)\s*\}})|({LETTER})\*(?=\s*(?:[),]|$|\\in{END}|∈|:?=))",
        r"⟨\1\2 star⟩",
    ),
    (rf"({LETTER})(?:['′]|\^\{{?\\prime\}}?)", r"⟨\1 prime⟩"),
    *(
        (rf"\\{accent}(?:\s*\{{\s*({LETTER})\s*\}}|\s+({LETTER})|(\\[a-zA-Z]+))", rf"⟨\1\2\3 {word}⟩")
        for accent, word in ACCENTS.items()
    ),
    (r"⟨\\varepsilon |⟨\\epsilon |⟨ε ", "⟨eps "),
    (r"⟨\\?(\w+) (\w+)⟩", r" \1_\2"),
    (r"\bthere (?:is|exists)(?: an?| some)?\b|(?<!for )\bsome\b", "∃"),
    (r"^\s*for (?:all|every|each)\b|(?<=[\[({:])\s*for (?:all|every|each)\b", "∀"),
    (rf"({NAME})\s+is\s+not\s+(?!finite\b)([a-z]{{3,}}){SAMPLE}", r" (not \2(\1))"),
    (rf"({NAME})\s+(?:is\s+)?consistent\b(?!\s*[(_]){SAMPLE}", r" consistent(\1)"),
    (rf"({NAME})\s+is\s+shattered\b", r" shatters(\1)"),
    (rf"\bH\}}?\s+shatters\s+({NAME})", r" shatters(\1)"),
    (rf"({NAME})\s+is\s+(?!finite\b)([a-z]{{3,}})\b", r" \2(\1)"),
    (
        r"\\begin\{d?cases\}(.*?)&\s*(?:if|when|for)?(.*?)[,;]?\s*\\\\(.*?)&\s*(?:otherwise|else)[\s.,]*(?:\\\\)?\s*\\end\{d?cases\}",
        r"((\1) if \2 else (\3))",
    ),
    (r",\s*\) if", ") if"),
    (r"else \((.*),\s*\)\)", r"else (\1))"),
    (rf"^(.*?)(?:\\mapsto{END}|↦)(.*)$", r"\\{\2 : \1\\}"),
]


@cache
def _patterns() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern, re.DOTALL), new) for pattern, new in REWRITINGS]


@lru_cache(maxsize=1024)
def in_symbols(text: str) -> str:
    r"""
    >>> " ".join(in_symbols(r"\Pr[g^* \text{ is consistent with } S]").split())
    '\\Pr[ consistent(g_star)]'
    """
    for pattern, new in _patterns():
        text = pattern.sub(new, text)
    return text
