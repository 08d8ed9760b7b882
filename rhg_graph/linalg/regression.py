"""Logistic regression with weighted rows, by Newton's method."""

import numpy as np
from scipy.special import expit, log_expit

from rhg_graph.core.arrays import Floats
from rhg_graph.linalg.threads import one_blas_thread

_MAX_STEPS = 100
_TOLERANCE = 1e-8


def logistic_regression(
    features: Floats, linked: np.ndarray, weights: Floats, *, penalty: float, marked: float = 1.0
) -> tuple[Floats, float]:
    """The coefficients, the intercept first, and their negative log-likelihood.

    The `penalty` is the precision of a Gaussian prior on all but the intercept. It keeps them
    finite where the features part the linked rows from the others perfectly.

    If only a random share of the true links are `marked` as `linked`, the coefficients still give
    the chance of a true one (Elkan and Noto 2008).
    """
    centre = np.average(features, axis=0, weights=weights * linked)
    rows = np.column_stack([np.ones(len(features)), features - centre])
    signs, prior = np.where(linked, -1.0, 1.0), np.r_[0, np.full(len(centre), penalty)]
    positives = weights[linked].sum()

    def log_trust(odds: Floats) -> Floats | float:
        """The logarithm of the chance that an unmarked row is truly no link."""
        return 0.0 if marked == 1 else log_expit(-odds - np.log1p(-marked))

    def loss(at: Floats) -> float:
        odds = rows @ at
        each = np.logaddexp(0, signs * odds) + np.where(linked, -np.log(marked), log_trust(odds))
        return float(weights @ each + prior @ at**2 / 2)

    found = np.r_[np.log(positives / weights[~linked].sum()), np.zeros(len(centre))]
    with one_blas_thread():
        least = loss(found)
        for _ in range(_MAX_STEPS):
            odds = rows @ found
            chance, trust = marked * expit(odds), np.exp(log_trust(odds))
            slope = (weights * trust * (chance - linked)) @ rows + prior * found
            information = weights * trust**2 * chance * (1 - chance)
            curvature = (rows.T * information) @ rows + np.diag(prior)
            step = np.linalg.lstsq(curvature, slope)[0]
            if slope @ step < _TOLERANCE * positives:
                break
            while (tried := loss(found - step)) > least:
                step /= 2
            found, least = found - step, tried
    return np.r_[found[0] - centre @ found[1:], found[1:]], float(least - prior @ found**2 / 2)
