"""The rules about sums, sets and means. None mentions a concept class or a theorem.

    congruence         binders whose bodies are equal everywhere are equal
    linearity          the mean (or sum) of a linear combination is that combination of the means
    exchange           two means, or two sums, may be taken in either order
    induction          what follows from all its smaller cases is true
    derivative         a function whose derivative is not positive does not increase

    monotonicity       if f <= g everywhere, then the mean (or sum) of f is at most that of g
    complement         P(A) + P(not A) = 1
    union-bound        if A implies some B_i, then P(A) <= the sum of the P(B_i)
    independence       Pr(each of k examples is in A) = mass(A)**k
    quantile           the strip up to a quantile is heavy with its edge, and light without it
    markov             a*P(Y >= a) <= E(Y) for Y >= 0, and its reverse for a bounded Y
    product            the mean of a product (or sum) over the draws is the product (or sum) of the means
    permutation        moving the draws about keeps a mean

    sum-bound          a sum of terms that are at most b is at most b times their number
    split              a sum over a set is the sum over its parts
    injection          a sum is at most another in which each of its terms has a partner of its own
    sets               a subset or an image is no larger than its source, and n things have 2**n subsets
    draws              a sample holds just its draws
    extremes           the greatest value is attained, and bounds the others
    max-at-least-mean  some term of a sum is at least their mean, and some term is at most that
    pairing            if an involution pairs terms that add up to k, then their mean is k/2
    counting           a collection is no larger than the number of codes that tell its members apart

A rule refuses terms of the wrong shape, and otherwise returns its side conditions and its conclusion.
A mean binds its sample like any other variable, so a term outside it cannot depend on that sample, and
a rule has only to open binders at fresh variables.
"""

from collections.abc import Callable

from pacproofs.core.kernel.rules import general, means, sums
from pacproofs.core.kernel.rules.inference import Inference

RULES: dict[str, Callable[..., Inference]] = {
    rule.__name__.replace("_", "-"): rule
    for rule in (
        *(general.congruence, general.linearity, general.exchange, general.induction, general.derivative),
        *(means.monotonicity, means.complement, means.union_bound, means.independence, means.quantile),
        *(means.markov, means.product, means.permutation),
        *(sums.sum_bound, sums.split, sums.injection, sums.sets, sums.draws, sums.extremes),
        *(sums.max_at_least_mean, sums.pairing, sums.counting),
    )
}
