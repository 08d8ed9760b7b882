"""Logistic regression with weighted rows, by Newton's method."""

import numpy as np
from scipy.special import expit

from rhg_graph.core.arrays import Floats
from rhg_graph.linalg.threads import one_blas_thread

_MAX_STEPS = 100
_TOLERANCE = 1e-8


def logistic_regression(
    features: Floats, linked: np.ndarray, weights: Floats, *, penalty: float
) -> tuple[Floats, float]:
    """The coefficients, the intercept first, and their negative log-likelihood.

    The `penalty` is the precision of a Gaussian prior on all but the intercept. It keeps them
    finite where the features part the linked rows from the others perfectly.
    """
    centre = np.average(features, axis=0, weights=weights * linked)
    rows = np.column_stack([np.ones(len(features)), features - centre])
    signs, prior = np.where(linked, -1.0, 1.0), np.r_[0, np.full(len(centre), penalty)]
    positives = weights[linked].sum()

    def loss(at: Floats) -> float:
        return float(weights @ np.logaddexp(0, signs * (rows @ at)) + prior @ at**2 / 2)

    found = np.r_[np.log(positives / weights[~linked].sum()), np.zeros(len(centre))]
    with one_blas_thread():
        least = loss(found)
        for _ in range(_MAX_STEPS):
            chance = expit(rows @ found)
            slope = (weights * (chance - linked)) @ rows + prior * found
            curvature = (rows.T * (weights * chance * (1 - chance))) @ rows + np.diag(prior)
            step = np.linalg.lstsq(curvature, slope)[0]
            if slope @ step < _TOLERANCE * positives:
                break
            while (tried := loss(found - step)) > least:
                step /= 2
            found, least = found - step, tried
    return np.r_[found[0] - centre @ found[1:], found[1:]], float(least - prior @ found**2 / 2)
