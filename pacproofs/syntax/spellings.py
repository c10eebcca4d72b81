"""The ways in which people spell each sign, word and function."""

from pacproofs.core.formula.parser import GREEK
from pacproofs.core.logic.numbers import NUMBERS

_FUNCTIONS = {name: operator for name, operator in NUMBERS.items() if name.isidentifier()}
# For each function that is typeset with no brackets, as in \ln x, what stands before its argument.
BARE_HEADS = {
    name: operator.latex.removesuffix(" #1")
    for name, operator in _FUNCTIONS.items()
    if len(operator.takes) == 1 and operator.latex.endswith(" #1")
}

# For each kind of token: its one spelling, and then the others.
_TOKENS = {
    "SIGN": ["+", "- − – {-}"],
    "TIMES": [r"* · ⋅ ∙ ∗ \cdot \ast", r"× \times"],
    "SLASH": [r"/ ÷ ∕ ⁄ \div"],
    "CARET": ["^ **"],
    "UNDERSCORE": ["_"],
    "BANG": ["!"],
    "PERCENT": [r"% \%"],
    "CUP": [r"∪ \cup", r"∩ \cap", r"∖ \setminus \smallsetminus \backslash"],
    "STACK": ["choose", r"\choose", r"\over"],
    "RELATION": [
        *(r"< \lt", r"> \gt", r"<= =< ≤ ⩽ ≦ \le \leq \leqslant", r">= ≥ ⩾ ≧ \ge \geq \geqslant", "==", "="),
        *(r"!= ≠ \ne \neq", r"≈ ≃ ≅ ≐ ≒ ~= \approx \simeq \cong \doteq", r"~ ∼ \sim", r":= ≔ \coloneqq"),
    ],
    "IN": [r"in ∈ \in", r"∉ \notin", r"⊆ \subseteq", r"⊇ \supseteq"],
    "NOT": [r"not ¬ \neg \lnot"],
    "AND": [r"and ∧ \land \wedge"],
    "OR": [r"or ∨ \lor \vee"],
    "CONNECTIVE": [r"⇒ ⟹ => ==> \implies \Rightarrow \Longrightarrow", r"⇔ ⟺ <=> <==> iff \iff \Leftrightarrow", "xor"],
    "QUANTIFIER": [r"∀ \forall", r"∃ \exists"],
    "WITH": ["with s.t."],
    "IF": ["if"],
    "ELSE": ["else"],
    "FOR": ["for"],
    "COMMA": [", {,}"],
    "COLON": [r": \colon \mid ∣"],
    "SEPARATOR": [";", "\\\\"],
    "OPEN": ["(", r"[ \lbrack", r"{ \boxed{", r"\{ \lbrace", r"⌊ \lfloor", r"⌈ \lceil", r"\lvert"],
    "CLOSE": [")", r"] \rbrack", "}", r"\} \rbrace", r"⌋ \rfloor", r"⌉ \rceil", r"\rvert"],
    "BAR": [r"| \vert"],
    # A symbol that keeps its backslash cannot be hidden by a name of the user's.
    "WORD": [
        *(r"\frac \dfrac \tfrac \cfrac \nicefrac \sfrac", r"\binom \dbinom \tbinom"),
        *(r"\sum ∑", r"\prod ∏", r"\bigcup ⋃ \bigvee ⋁", r"\bigcap ⋂ \bigwedge ⋀", r"\overline \bar"),
        *("sqrt √", "cbrt ∛", "ln math.log np.log numpy.log", r"log \log", r"lg \lg"),
        *(r"Pr \Pr ℙ \mathbb{P}", r"\mathbb{E} 𝔼", r"\mathbb{R} ℝ", r"\mathbb{Z} ℤ"),
        *(r"\mathcal{D} 𝒟", r"\mathcal{P} 𝒫", r"\mathbf{1} 𝟙 \mathbb{1} \mathbbm{1} \mathds{1} \mathbb{I}"),
        *(r"\mathrm{e} \exponentialE math.e np.e numpy.e", r"\emptyset ∅ \varnothing", r"\dots ... … ⋯ \ldots \cdots"),
        *(r"""\infty ∞ float('inf') float("inf")""", r"eps \varepsilon", r"epsilon \epsilon"),
        *(r"phi \varphi", r"theta \vartheta"),
    ],
}
SPELLINGS = {
    **{f"\\{name}": ("WORD", name) for name in _FUNCTIONS if name.isalpha()},
    **{head: ("WORD", name) for name, head in BARE_HEADS.items() if head[0] == "\\" and head[1:].isalpha()},
    **{f"\\{name}": ("WORD", name) for name in GREEK.values()},
    **{typed: (kind, row.split()[0]) for kind, rows in _TOKENS.items() for row in rows for typed in row.split()},
}
# Two tokens that make one.
PHRASES = {
    ("not", "in"): ("IN", "∉"),
    (r"\not", "in"): ("IN", "∉"),
    (r"\not", "="): ("RELATION", "!="),
    ("is", "finite"): ("IS_FINITE", "is finite"),
    ("such", "that"): ("WITH", "with"),
    (",", "else"): ("ELSE", "else"),
}
# What only sets a formula in type.
LAYOUT = {
    *("$", "`", r"\(", r"\)", r"\[", r"\]", r"\!", "\u200b", r"\displaystyle", r"\textstyle", r"\limits", r"\nolimits"),
    *(r"\left", r"\right", r"\middle", r"\mathopen", r"\mathclose", r"\boxed", r"\substack", "{}"),
    *(r"\left.", r"\right.", r"\num", "\u2060", "\ufeff"),
    *(f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")),
}
CLOSING = {"(": ")", "[": "]", "{": "}", r"\{": r"\}", "⌊": "⌋", "⌈": "⌉", r"\lvert": r"\rvert"}

# Other names for what the strict syntax has. A name in scope comes first.
SYNONYMS = {
    **dict.fromkeys(("C", "comb", "binom", "choose", "nCr"), "binomial"),
    "ceiling": "ceil",
    "fact": "factorial",
    "len": "size",
    "err": "error",
    **dict.fromkeys(("VC", "VCdim", "VCDim", "vcdim", "VCD"), "vc"),
    "true": "True",
    "false": "False",
    "P": "Pr",
    "eps": "epsilon",
    "epsilon": "eps",
    "Epsilon": "eps",
    "EPSILON": "eps",
}
# Functions that the strict syntax writes in terms of others.
DERIVED_FUNCTIONS = ("log", "lg", "pow", "root", "cbrt")
# Functions that are written as a logarithm is: ln x, ln² x, ln x ln y.
BARE_FUNCTIONS = (*BARE_HEADS, "log", "lg")
# Functions that may be written with no brackets, as in ln 2.
PREFIX_FUNCTIONS = (*BARE_FUNCTIONS, "sqrt", "cbrt", "exp")

INFINITIES = (r"\infty", "inf", "infty", "infinity", "infinite", "unbounded")
_BELOW_TWENTY = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
NUMBER_WORDS = {
    **{word: number for number, word in enumerate(_BELOW_TWENTY)},
    **{word: 10 * tens for tens, word in enumerate(_TENS, 2)},
}
# A word that changes what is said of a value, so that "at most: 10" is not 10.
QUALIFIERS = (
    *("most", "least", "than", "under", "below", "above", "never"),
    *("half", "twice", "double", "plus", "minus", "times", "squared"),
)
# What an answer may count. "Million" and the like change the number, so a word that is not listed is never dropped.
UNITS = (
    *("example", "sample", "point", "draw", "observation", "instance", "hypothesis", "hypotheses", "concept"),
    *("dichotomy", "dichotomies", "labelling", "labeling", "mistake", "update", "query", "queries", "bit", "function"),
    *("iteration", "round", "step", "way", "flip", "tosses", "trial", "training", "data", "labelled", "labeled"),
)
