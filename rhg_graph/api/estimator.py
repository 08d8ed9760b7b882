"""The map of any vectors, as a scikit-learn transformer."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted, validate_data

from rhg_graph.api.neighbours import from_vectors
from rhg_graph.core.arrays import Floats
from rhg_graph.documents.options import DEFAULT_NEIGHBOURS
from rhg_graph.errors import InputError
from rhg_graph.fitting.options import FitOptions
from rhg_graph.maps.fit import fit_graph
from rhg_graph.neighbours.placing import place_new


class HyperbolicMap(TransformerMixin, BaseEstimator):
    """Gives each row its `r` and `theta` on the likelihood map of the nearest neighbours by cosine.

    Args:
        n_neighbors: How many nearest rows each is joined to.
        random_state: The seed of the map.

    Attributes:
        map_: The `Map` of the rows that were fitted, for `plot`, `topics` and the other verbs.
    """

    def __init__(self, n_neighbors: int = DEFAULT_NEIGHBOURS, *, random_state: Any = 0) -> None:
        self.n_neighbors = n_neighbors
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """Map the rows.

        Args:
            X: A row for each vector.
            y: Is not used.
        """
        rows = validate_data(self, X, ensure_min_samples=2, ensure_min_features=2, dtype=np.float32)
        seed = self.random_state
        if not isinstance(seed, int | np.integer):
            seed = check_random_state(seed).randint(2**31)
        try:
            graph = from_vectors(rows, neighbours=self.n_neighbors)
            self.map_ = fit_graph(graph, FitOptions(seed=int(seed)))
        except InputError as error:
            raise ValueError(str(error)) from error
        return self

    def fit_transform(self, X: Any, y: Any = None) -> Floats:
        """Map the rows, and return their points.

        Args:
            X: A row for each vector.
            y: Is not used.
        """
        points = self.fit(X).map_.places
        return np.column_stack([points.r, points.theta])

    def transform(self, X: Any) -> Floats:
        """Place each row beside its nearest on the map, which stays as it is.

        Args:
            X: A row for each vector.
        """
        check_is_fitted(self)
        rows = validate_data(self, X, reset=False, dtype=np.float32)
        points = place_new(rows, self.map_.graph, self.map_.places)
        return np.column_stack([points.r, points.theta])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The two columns: `r` and `theta`.

        Args:
            input_features: Is not used.
        """
        check_is_fitted(self)
        return np.array(["r", "theta"], object)
