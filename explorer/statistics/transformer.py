"""Landscapes as features for scikit-learn."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from explorer.errors import InputError
from explorer.landscapes import Grid
from explorer.settings import NAMES, Settings
from explorer.statistics.frame import mismatches, shared_filtration, shared_grid, survey
from explorer.statistics.members import as_data, as_list
from explorer.statistics.parallel import Failure, Workers, attempt

DEFAULTS = {"function": "codensity", "neighbours": 10}


def _values(data: Any, settings: Settings) -> np.ndarray:
    return settings.landscape(settings.module(settings.filter(data))).values


def _all_good(results: Iterable[Any]) -> list[Any]:
    found = list(results)
    if failures := [
        f"Sample {n}: {result.cause}" for n, result in enumerate(found) if isinstance(result, Failure)
    ]:
        raise InputError("\n".join(failures[:10]))
    return found


class LandscapeTransformer(TransformerMixin, BaseEstimator):
    """A list of (n, d) arrays or of datasets or DataFrames → (samples, features).

    `fit` fixes the cap, box and weights, as `max_scale_`, `box_` and `weights_`, so that a test set
    cannot move them. With `flatten=False` the result is (samples, k, *grid), as a CNN takes it.
    """

    def __init__(
        self,
        degree: int = 1,
        k: int = 5,
        function: Any = "codensity",
        neighbours: int | None = 10,
        max_scale: float | None = None,
        box: Any = None,
        resolution: Any = 51,
        weights: Any = "fit",
        *,
        filtration: str | None = None,
        reverse: bool | None = None,
        bandwidth: float | None = None,
        power: float | None = None,
        degree_step: int | None = None,
        backend: str = "auto",
        flatten: bool = True,
        n_jobs: int | None = None,
    ) -> None:
        self.degree = degree
        self.k = k
        self.function = function
        self.neighbours = neighbours
        self.max_scale = max_scale
        self.box = box
        self.resolution = resolution
        self.weights = weights
        self.filtration = filtration
        self.reverse = reverse
        self.bandwidth = bandwidth
        self.power = power
        self.degree_step = degree_step
        self.backend = backend
        self.flatten = flatten
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None) -> Self:
        items = as_list(X)
        if not items:
            raise InputError("fit needs one or more samples.")
        # Left as defaults, these drop to fit a small sample, and do not apply to an image.
        given = {name: value for name, value in self.get_params().items() if name in NAMES}
        settings = Settings(
            **{n: v for n, v in given.items() if not (np.isscalar(v) and v == DEFAULTS.get(n))}
        )

        def data() -> Iterable[Any]:
            return (attempt(as_data, item, settings) for item in items)

        with Workers(self.n_jobs) as workers:
            surveys = _all_good(
                mismatches(list(workers.map("Reading samples", survey, data(), len(items), settings)))
            )
            self.axes_ = surveys[0].axes
            shared = shared_filtration(settings, surveys)
            self.settings_ = shared_grid(shared, len(self.axes_), workers, data, len(items))
        self.max_scale_ = shared.max_scale or np.inf
        self.box_, self.weights_ = self.settings_.box, self.settings_.weights
        self.shape_ = (self.k, *Grid(self.box_, self.settings_.resolution or 0).shape)
        return self

    def transform(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        data = [attempt(as_data, item, self.settings_) for item in as_list(X)]
        with Workers(self.n_jobs) as workers:
            values = _all_good(workers.map("Computing landscapes", _values, data, len(data), self.settings_))
        return np.reshape(values, (len(data), *([np.prod(self.shape_)] if self.flatten else self.shape_)))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        check_is_fitted(self)
        return np.array(
            ["_".join([f"k{k + 1}", *map(str, node)]) for k, *node in np.ndindex(self.shape_)], object
        )
