"""Joining factors into a product, and refusing a product that can be read in two ways.

A factor written side by side with the one before is refused after a slash (1/2m), after a bare exponent (2^2m) and
after a function without brackets (ln 2n), since writers differ on how far those reach.
"""

from fractions import Fraction

from pacproofs.core.formula.parser import MAX_EXPONENT
from pacproofs.core.formula.written import Form, Numeral, Written
from pacproofs.core.logic.sorts import BOOL
from pacproofs.errors import InputError
from pacproofs.syntax.factors import Factors
from pacproofs.syntax.grammar import (
    Part,
    Token,
    ambiguous,
    first_token,
    is_bracket,
    is_token,
)
from pacproofs.syntax.runs import Factor
from pacproofs.syntax.strict import ONE, strict


def read_product(run: Factors) -> Written:
    previous = run.signed()
    product, divided = previous.tree, None  # `divided` is what stands before a slash, while its divisor is last
    while run.rest:
        _notice_times_sign(run)
        sign, before = run.accept("TIMES") or run.accept("SLASH"), run.last
        if not sign and _is_aside(run):
            break
        factor = run.signed()
        op = "/" if sign and sign.kind == "SLASH" else "*"
        if not sign:
            _check_side_by_side(run, previous, before, factor)
        _check_open_end(previous, op, factor, is_side_by_side=not sign)
        if divided and (not sign or (sign.text == "×" and _power_of_ten(factor.tree) is not None)):
            inside = Form("/", (divided, Form("*", (previous.tree, factor.tree))))
            error = ambiguous("a product after a slash", strict(inside), _bracketed_product(product, factor.tree))
            if not sign:
                raise error
            run.reader.doubt(error)
        if op == "/":
            _check_divisor(run, previous, factor)
        divided = product if op == "/" else None
        product = _scientific(product, sign, factor.tree) or Form(op, (product, factor.tree))
        previous = factor
    return product


def _notice_times_sign(run: Factors) -> None:
    """Between two numerals, as in 3.67x10^2, an x that is no variable is a sign."""
    word = run.peek()
    if not is_token(run.last, "NUMBER") or not isinstance(word, Token) or word.kind != "WORD":
        return
    letter, digits = word.text[0], word.text[1:]
    is_free = letter == "x" and "x" not in run.vocabulary.names and not run.vocabulary.known(word.text)
    if is_free and digits.isascii() and (digits.isdigit() or (not digits and is_token(run.peek(1), "NUMBER"))):
        run.rest.popleft()
        if digits:
            run.rest.appendleft(Token("NUMBER", digits, digits))
        run.rest.appendleft(Token("TIMES", "×", "x"))


def _is_aside(run: Factors) -> bool:
    return run.reader.drops_asides and len(run.rest) == 1 and _is_set_apart(run.rest[0])


def _check_side_by_side(run: Factors, left: Factor, before: Part | None, right: Factor) -> None:
    """Refuse neighbours that make no product, or not only a product."""
    start, left_is_numeral = right.start, is_token(before, "NUMBER") and _is_signed_numeral(left.tree)
    if start.kind == "NUMBER":
        follows_name = is_token(before, "WORD") and isinstance(right.tree, Numeral)
        if is_token(before, "NUMBER") or follows_name or start.text.startswith("."):
            raise InputError(f"no sign stands before {start.typed[:40]}", "add one, such as *", code="syntax")
    if is_token(before, "PERCENT"):
        raise InputError("% is read only after a number, as in 5%", "add a sign after it", code="syntax")
    if left_is_numeral and right.is_fraction and _is_ratio_of_numerals(right.tree):
        readings = strict(Form("+", (left.tree, right.tree))), _bracketed_product(left.tree, right.tree)
        run.reader.doubt(ambiguous("a number before a fraction", *readings))
    is_decimal = left_is_numeral and isinstance(before, Token) and "." in before.text
    if is_decimal and start.text == "(" and not start.is_spaced and isinstance(right.tree, Numeral):
        cure = "write a fraction, or add a *"
        run.reader.doubt(ambiguous("digits in brackets", "recurring digits", "a factor", cure=cure))
    is_statement = start.kind == "OPEN" and run.vocabulary.sort(right.tree) == BOOL
    is_last_bracket = not run.rest and run.last is not None and first_token(run.last) is start
    is_other_form = is_decimal and is_last_bracket and _is_set_apart(run.last) and _is_constant(right.tree)
    if is_statement or is_other_form:  # as in "m + 1 (m > 0)" and "0.33 (1/3)"
        run.reader.doubt(ambiguous("the bracket", "a remark", "a factor", cure="leave it out, or add a *"))


def _check_divisor(run: Factors, left: Factor, divisor: Factor) -> None:
    """Whoever writes 1/2% or m^1/2 hardly means what the order of operations says."""
    if is_token(run.last, "PERCENT") and isinstance(left.tree, Numeral) and not divisor.start.is_spaced:
        raise ambiguous("'%' after a fraction", "part of the divisor", "outside the fraction", cure="add brackets")
    end = left.open_end
    if end and end.is_exponent and end.operand in (ONE, Form("neg", (ONE,))) and isinstance(divisor.tree, Numeral):
        inside = strict(end.rebuilt(Form("/", (end.operand, divisor.tree))))
        outside = f"({strict(left.tree)})/{strict(divisor.tree)}"
        run.reader.doubt(ambiguous("an exponent without brackets", inside, outside))


def _check_open_end(left: Factor, op: str, right: Factor, is_side_by_side: bool) -> None:
    end = left.open_end
    if end is None:
        return
    if end.is_exponent:
        is_set_off = right.start.kind == "OPEN" or right.start.is_latex
        if not is_side_by_side or end.stops_at_letter or (end.stops_at_bracket and is_set_off):
            return
        if end.stops_at_space and right.start.is_spaced:
            return
    elif left.is_bare_function and right.is_bare_function:
        return
    inside, outside = end.rebuilt(Form(op, (end.operand, right.tree))), Form(op, (left.tree, right.tree))
    what = "an exponent without brackets" if end.is_exponent else "a function without brackets"
    raise ambiguous(what, strict(inside), strict(outside))


def _bracketed_product(left: Written, right: Written) -> str:
    """With brackets round any fraction, which the strict syntax would not need."""
    text = strict(Form("*", (left, right)))
    return f"({strict(left)}){text.removeprefix(strict(left))}" if isinstance(left, Form) and left.op == "/" else text


def _is_set_apart(part: Part | None) -> bool:
    return part is not None and is_bracket(part, "(", "[") and first_token(part).is_spaced


def _is_constant(tree: Written) -> bool:
    if isinstance(tree, Form):
        return all(map(_is_constant, tree.args[1:] if tree.op == "call" else tree.args))
    return isinstance(tree, Numeral)


def _is_signed_numeral(tree: Written) -> bool:
    return isinstance(tree.args[0] if isinstance(tree, Form) and tree.op == "neg" else tree, Numeral)


def _is_ratio_of_numerals(tree: Written) -> bool:
    return isinstance(tree, Form) and all(isinstance(arg, Numeral) for arg in tree.args)


def _power_of_ten(tree: Written) -> int | None:
    match tree:
        case Form("**", (Numeral(10), Numeral(n))) if n.denominator == 1 and n <= MAX_EXPONENT:
            return int(n)
        case Form("**", (Numeral(10), Form("neg", (Numeral(n),)))) if n.denominator == 1 and n <= MAX_EXPONENT:
            return -int(n)
    return None


def _scientific(left: Written, sign: Token | None, right: Written) -> Written | None:
    """4.12×10⁻⁹ is one numeral."""
    exponent = _power_of_ten(right)
    if sign and sign.text == "×" and isinstance(left, Numeral) and 1 <= left.value < 10 and exponent is not None:
        return Numeral(left.value * Fraction(10) ** exponent)
    return None
