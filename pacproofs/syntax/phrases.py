r"""The notation of a lecture that the grammar lacks: words inside a formula, hats and stars on names, cases and maps.

Each entry is a pattern, with what it is rewritten to. They serve proofs, and no answer that is a value.
"""

import re
from functools import cache, lru_cache

TEXT = r"\\(?:text(?:rm|it|bf|normal|sf|tt)?|mbox)\s*"
STYLE = r"\\(?:math(?:rm|it|sf|tt|bf)|operatorname|text(?:rm|it|sf|tt)?)\s*"
END = r"(?![a-zA-Z])"  # of a command
START = r"(?<![\w\\])"  # of a word
GROUP = r"(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*"
LETTER = r"(?:\\[a-zA-Z]+|(?<![^\W\d])[^\W\d_])"
NAME = rf"{LETTER}(?:_\w+|_\{{\w+\}})?"
IN = rf"(?:\\in{END}|∈|\bin\b)"
COLLECTION = rf"(?:\\mathcal\s*\{{\w\}}|\\mathcal \w|[A-Z])(?:_\w+|_\{{{GROUP}\}})?"
ERROR = rf"(?:{STYLE}\{{err(?:or)?\}}|{START}err(?:or)?(?![a-zA-Z]))"
DISTRIBUTION = r"(?:D|𝒟|\\mathcal\s*\{D\}|\\mathcal D)"
OF_SIZE_M = rf"{DISTRIBUTION}\s*\^\s*(?:m|\{{m\}})"
MEAN = r"(?:\\Pr|\\mathbb\s*\{[PE]\}|\\mathbb [PE]|\bPr|\bP|\bE|ℙ|𝔼)"
BINDER = r"(?:\\(?:sum|prod|max|min|bigcup|bigcap)(?:\\limits)?|[∑∏⋃⋂Σ])\s*_\s*"
QUANTIFIER = rf"(?:[∀∃]|\\(?:forall|exists){END})"
WITH_THE_SAMPLE = r"(?:\s+(?:with|on)\s+(?:S\b|the sample))?"
ADJECTIVE = r"(?!(?:finite|with|such|and|not|for|else|xor|iff|that)\b)[a-z]{3,}\b(?![(_])"
ACCENTS = {"(?:wide)?hat": "hat", "(?:bar|overline)": "bar", "(?:wide)?tilde": "tilde"}

SPELLINGS = [
    (r"(?<!\\)\\_", "_"),
    (rf"(?<!\\)\\[,;: ]|\\q?quad{END}", " "),
    (rf"\\(?:coloneqq?|triangleq|defeq){END}|≜", ":="),
    (r"\{\\(?:rm|it|sf|cal) +(\w+)\}", r" \1"),
    (rf"\\subset{END}|⊂", r"\\subseteq "),
    (rf"(\\[lg]eq)q{END}", r"\1"),
    (rf"\\sup{END}|{START}sup(?=_)", r"\\max"),
    (rf"\\inf{END}|{START}inf(?=_)", r"\\min"),
    (rf"\\eps{END}", r"\\varepsilon "),
    (rf"\\ell{END}|ℓ", " ell"),
    (rf"\\(err|error){END}", r" \1"),
    (r"\\?#\s*(\\?\{" + GROUP + r"\})", r"|\1|"),
    (rf"({IN})\s*\[(\w+)\]", r"\1 \\{1, \\dots, \2\\}"),
]
PROBABILITY = [
    (rf"\\math(?:bf|rm|sf)\s*\{{P\}}|\\(?:P|Prob|prob){END}|\bProb\b", r"\\Pr "),
    (rf"\\math(?:bf|rm|sf)\s*\{{E\}}|\\E{END}", r"\\mathbb{E}"),
    (rf"({MEAN})\s*(?:\\(?:no)?limits)?\s*_\s*(?:S|\{{\s*S\s*(?:(?:\\sim|~|∼)\s*{OF_SIZE_M}\s*)?\}})", r"\1"),
    (rf"{START}{OF_SIZE_M}(?=\s*(?:\\left|\\[bB]igg?l?)?(?:[(\[]|\\\{{))", r"\\Pr"),
    (rf"(\\mathbb\s*\{{E\}}|\\mathbb E|𝔼)\s*(?!\\left|\\[bB]ig|\\limits|\\nolimits)({NAME})(?![\w(^])", r"\1[\2]"),
    (r"\\math(?:bb|bbm|bf|ds)\s*\{[1I]\}\s*_\s*\{(" + GROUP + r")\}", r"\\mathbf{1}[\1]"),
    (r"(?<![\w.}{^_])1\s*(?=\[|\\\{)|\bI(?=\[)", r"\\mathbf{1}"),
]
LEARNING = [
    (rf"\\(?:wide)?hat\s*(?:\{{\s*[LR]\s*\}}|[LR])(?=\s*[_(])|{START}[LR]_(?:S|\{{S\}})(?=\()", " empirical_error"),
    (rf"{START}[LR]_(?:{DISTRIBUTION}|\{{\s*{DISTRIBUTION}\s*\}})(?=\()", " error"),
    (r"(?<=[\w}])(?:\||\\vert|\\big\||\\restriction|\\upharpoonright)\s*(?=_)", ""),
    (rf"\\(?:wide)?hat\s*(?:\{{\s*{ERROR}\s*\}}|{ERROR})|{ERROR}\s*_\s*(?:S|\{{\s*S\s*\}})", " empirical_error"),
    (rf"{STYLE}\{{(?:empirical|emp)[ _-]err(?:or)?\}}|{START}(?:empirical |emp_)err(?:or)?\b", " empirical_error"),
    (r"empirical_error\s*_\s*(?:[Sm]|\{\s*[Sm]\s*\})", "empirical_error"),
    (rf"({ERROR})\s*_\s*(?:{DISTRIBUTION}|\{{\s*{DISTRIBUTION}\s*\}})", r"\1"),
    (r"(?:\\Pi|Π|\\tau|τ|\bm)\s*_\s*(?:H|\\mathcal\s*\{H\}|\{\s*(?:H|\\mathcal\s*\{?H\}?)\s*\})", " growth"),
    (rf"{STYLE}\{{VC-?dim\}}|{START}VC-dim", " vc"),
]
TEXTS = [
    (rf"{TEXT}\{{([^{{}} ]*)\}}(?=\s*[_^])", r"\\mathrm{\1}"),
    (rf"{TEXT}\{{([^{{}}]*)\}}(?=\()", r" \1"),
    (rf"{TEXT}\{{([^{{}}]*)\}}", r" \1 "),
    (r"\\mathrm\{([^{}]* [^{}]*)\}", r" \1 "),
    (r"\$", " "),
]
# A name with a mark on it becomes one such as g_star. It stands between ⟨ and ⟩ until its letter is spelt out.
MARKED_NAMES = [
    (rf"({LETTER})\s*\^\s*(?:\*|\\ast{END}|\\star{END}|\{{\s*(?:\*|\\ast|\\star)\s*\}})", r"⟨\1 star⟩"),
    (rf"({LETTER})\*(?=\s*(?:[),]|$|{IN}|:?=))", r"⟨\1 star⟩"),
    (rf"({LETTER})(?:['′]|\^\{{\\prime\}}|\^\\prime)", r"⟨\1 prime⟩"),
    *(
        (rf"\\{accent}(?:\s*\{{\s*({LETTER})\s*\}}|\s+({LETTER})|(\\[a-zA-Z]+))", rf"⟨\1\2\3 {word}⟩")
        for accent, word in ACCENTS.items()
    ),
    (r"⟨(?:\\varepsilon|\\epsilon|ε) ", "⟨eps "),
    (r"⟨\\?(\w+) (\w+)⟩", r" \1_\2"),
]
QUANTIFIERS = [
    (
        rf"([\[(]|^)([^\[\]]*?)\s+for\s+some\s+({NAME}\s*{IN}\s*{COLLECTION})(?=\s*(?:\\\w+\s*)?(?:[\])]|$))",
        r"\1 ∃ \3: \2",
    ),
    (rf"(\[)([^\[\]]+?)\s+for\s+(?:all|every)\s+({NAME}\s*{IN}\s*{COLLECTION})(?=\s*(?:\\\w+\s*)?\])", r"\1 ∀ \3: \2"),
    (r"\bthere (?:is|exists)(?: an?| some)?\b|\bsome\b|(?<!\\)\bexists\b", "∃"),
    (r"(?:^|(?<=[\[({:]))\s*(?:for (?:all|every|each)|forall)\b", "∀"),
    (
        rf"({QUANTIFIER})\s*(?:an? )?({ADJECTIVE})\s+([fgh])\b(?:\s*{IN}\s*H\b)?\s*(?:[:,]|with|such that|s\.t\.)",
        r"\1 \3 ∈ H with \2(\3):",
    ),
    (
        rf"({QUANTIFIER})\s*(?:an? )?({ADJECTIVE})\s+([fgh])\b(?:\s*{IN}\s*H\b)?\s*(?:that )?(?:is )?(?={ADJECTIVE})",
        r"\1 \3 ∈ H with \2(\3): \3 is ",
    ),
    (rf"({QUANTIFIER}\s*[fgh])(?=\s*(?:[:,]|with\b|such\b|s\.t\.))", r"\1 ∈ H"),
    (
        rf"({QUANTIFIER}\s*({NAME})\s*{IN}\s*{COLLECTION})\s+(?:(?:that|which) )?(?:is\s+)?(?={ADJECTIVE})",
        r"\1: \2 is ",
    ),
    (
        rf"({QUANTIFIER}\s*{NAME}\s*{IN}\s*{COLLECTION})(?:\.\s|\s+(?=[(|]|\\(?:left|[bB]ig|mathrm)|\w+\(|\w is\b))",
        r"\1: ",
    ),
    (rf"({BINDER})(?:([fgh])\b|\{{\s*([fgh])\s*\}})", r"\1{\2\3 ∈ H}"),
    (
        rf"({BINDER}\{{)\s*(?:([fgh])\s+(?:is\s+)?({ADJECTIVE})|({ADJECTIVE})\s+([fgh]))\s*\}}",
        r"\1\2\5 ∈ H: \3\4(\2\5)}",
    ),
    (rf"((?:{BINDER}|\\)\{{\s*[fgh])(?=\s*(?::|\\mid{END}))", r"\1 ∈ H"),
    (rf"({BINDER}\{{[^{{}}]*?)\b(?:with|such that|s\.t\.)", r"\1:"),
    (rf"(\\\{{\s*x)(?=\s*(?::|\\mid{END}))", r"\1 ∈ X"),
]
PREDICATES = [
    (rf"({NAME})\s+is\s+not\s+({ADJECTIVE}){WITH_THE_SAMPLE}", r" (not \2(\1))"),
    (rf"({NAME})\s+is\s+shattered\b|\bH\}}?\s+shatters\s+({NAME})", r" shatters(\1\2)"),
    (rf"({NAME})\s+is\s+({ADJECTIVE})\s+and\s+({ADJECTIVE}){WITH_THE_SAMPLE}", r" (\2(\1) and \3(\1))"),
    (rf"({NAME})\s+is\s+({ADJECTIVE}){WITH_THE_SAMPLE}", r" \2(\1)"),
    (rf"{START}([fgh](?:_\w+)?)\s+(consistent|bad|good)\b(?!\s*[(_]){WITH_THE_SAMPLE}", r" \2(\1)"),
]
FUNCTIONS = [
    (
        r"\\begin\{d?cases\}(.*?),?\s*&\s*(?:if|when|for)?(.*?)[,;]?\s*\\\\(.*?),?\s*&\s*(?:otherwise|else)[\s.,\\]*?"
        r"\\end\{d?cases\}",
        r"((\1) if \2 else (\3))",
    ),
    (rf"^(.*?)(?:\\mapsto{END}|↦)(.*)$", r"\\{\2 : \1\\}"),
]


@cache
def _rewritings() -> list[tuple[re.Pattern[str], str]]:
    groups = (SPELLINGS, PROBABILITY, LEARNING, TEXTS, MARKED_NAMES, QUANTIFIERS, PREDICATES, FUNCTIONS)
    return [(re.compile(pattern, re.DOTALL), new) for group in groups for pattern, new in group]


@lru_cache(maxsize=1024)
def in_symbols(text: str) -> str:
    r"""
    >>> in_symbols(r"g^* \text{ is consistent with } S").strip()
    'consistent(g_star)'
    """
    for pattern, new in _rewritings():
        text = pattern.sub(new, text)
    return text
