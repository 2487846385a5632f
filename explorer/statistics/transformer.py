"""Landscapes as features for scikit-learn."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from explorer.collections.members import as_data, as_list
from explorer.collections.parallel import Failure, Workers, attempt
from explorer.collections.sharing import mismatches, shared_filtration, shared_grid, survey
from explorer.errors import InputError
from explorer.landscapes import Grid
from explorer.recipe import Settings, filtration_settings, setting_called
from explorer.words import lines, say

DEFAULTS = {"function": "codensity", "neighbours": 10}


def _values(data: Any, settings: Settings) -> np.ndarray:
    return settings.landscape(settings.module(settings.filter(data))).values


def _all_good(results: Iterable[Any]) -> list[Any]:
    found = list(results)
    if failures := [
        say("Sample {}: {}", n, result.cause) for n, result in enumerate(found) if isinstance(result, Failure)
    ]:
        raise InputError(lines(failures[:10]))
    return found


class LandscapeTransformer(TransformerMixin, BaseEstimator):
    """Turns samples into features for scikit-learn.

    `fit` fixes the box and weights, so that a test set cannot move them.

    Parameters
    ----------
    degree, k, function, neighbours, max_scale, box, resolution, weights, filtration, backend
        As in `Settings`.
    flatten : bool
        If False, the result is (samples, k, *grid), as a CNN takes it; otherwise (samples, features).
    n_jobs : int, optional
        How many cores to use.
    **settings
        Any other setting of a filtration, such as `bandwidth`.

    Attributes
    ----------
    box_, weights_, max_scale_
        Those in force after `fit`.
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
        backend: str = "auto",
        flatten: bool = True,
        n_jobs: int | None = None,
        **settings: Any,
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
        self.backend = backend
        self.flatten = flatten
        self.n_jobs = n_jobs
        for name in settings.keys() - filtration_settings().keys():
            raise TypeError(f"LandscapeTransformer has no setting {name!r}.")
        for name in filtration_settings().keys() - vars(self).keys():
            setattr(self, name, settings.get(name))

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With the settings of every filtration, which the signature does not list."""
        return {name: getattr(self, name, None) for name in filtration_settings()} | super().get_params(deep)

    def fit(self, X: Any, y: Any = None) -> Self:
        """`X` is a list of arrays of points, DataFrames, datasets or files."""
        items = as_list(X)
        if not items:
            raise InputError("fit needs one or more samples.")
        # Left as defaults, these drop to fit a small sample, and do not apply to an image.
        given = {name: value for name, value in self.get_params().items() if setting_called(name)}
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
        """Their landscapes, on the grid that `fit` chose."""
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
