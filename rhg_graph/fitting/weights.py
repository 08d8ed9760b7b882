"""How an edge's weight depends on its length: an ordered logit (McCullagh 1980).

With F the share of edges up to some weight, an edge of length d is heavier with the probability

    σ(level − decay·d − scale·logit F)

Only the order of the weights counts, so their units do not, and ties are as welcome as counts.
Weights that say nothing of nearness give a small decay, but not 0, since the points fit some noise.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, logit

from rhg_graph.core.arrays import Floats
from rhg_graph.core.graphs import shares_below
from rhg_graph.fitting._likelihood_kernels import Law

# It stands for the logit of 0 and of 1.
_ENDLESS = 1e3
# As steep as the chance of a link may be.
_MOST_DECAY = 10.0


def bounds_of(weights: Floats) -> Floats:
    """Two rows: logit F just below each weight, and at it."""
    return np.clip(logit(shares_below(weights)), -_ENDLESS, _ENDLESS)


def with_weights_fitted(law: Law, bounds: Floats, distance: Floats) -> Law:
    """The law under which edges of these lengths are likeliest to have these weights."""
    (lower, upper), middle = bounds, distance.mean()
    distance, width = distance - middle, upper - lower

    def loss(at: Floats) -> tuple[float, Floats]:
        decay, level, scale = at
        expected = level - decay * distance
        under, over = scale * lower - expected, expected - scale * upper
        inside = -np.expm1(-scale * width)
        value = np.logaddexp(0, under) + np.logaddexp(0, over) - np.log(inside)
        up, down = expit(under), expit(over)
        widening = up * lower - down * upper - width * (1 - inside) / inside
        return value.mean(), np.mean([(up - down) * distance, down - up, widening], axis=1)

    start = law.decay, law.level - law.decay * middle, law.scale
    limits = (0, _MOST_DECAY), (None, None), (0.5, None)
    decay, level, scale = minimize(loss, start, jac=True, bounds=limits, method="SLSQP").x.tolist()
    return law._replace(decay=decay, level=level + decay * float(middle), scale=scale)
