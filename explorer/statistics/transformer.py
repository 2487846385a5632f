"""Landscapes as features for scikit-learn."""

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from explorer.errors import InputError
from explorer.filtrations import Filtration
from explorer.filtrations.declaration import parameter_words
from explorer.landscapes import Grid
from explorer.landscapes.grid import units_differ
from explorer.recipe import Settings, filtration_settings, setting_called
from explorer.study import sharing
from explorer.study.filtered import Filtered
from explorer.study.given import GivenModule, modules_among
from explorer.study.items import as_data, as_list
from explorer.study.parallel import Failure, Workers, attempt
from explorer.words import lines, say

DEFAULTS = {"function": "codensity", "neighbours": 10}


def _is_like(filtration: Filtration, fitted: sharing.SampleDefaults) -> bool:
    """Names count only for modules: data get theirs from the settings, or from an image's file."""
    own, axes = filtration.axes, fitted.axes
    named = not isinstance(filtration, GivenModule) or [a.name for a in own] == [a.name for a in axes]
    return (
        named
        and filtration._is_rips == fitted.is_rips
        and [axis.downward for axis in own] == [axis.downward for axis in axes]
        and not units_differ(*([axis.unit for axis in each] for each in (own, axes)))
    )


def _values(
    filtration: Filtration, grids: Sequence[tuple[Settings, Grid]], fitted: sharing.SampleDefaults
) -> list[np.ndarray]:
    axes = fitted.axes
    if not _is_like(filtration, fitted):
        raise InputError(
            f"It has {parameter_words(filtration.axes)}, but `fit` saw {parameter_words(axes)}. Give "
            "samples of one kind."
        )
    return [own.module(filtration).values_on(grid, own.weights, own.k) for own, grid in grids]


def _as_data(item: Any, settings: Settings) -> Any:
    return item if isinstance(item, Filtered) else attempt(as_data, item, settings)


def _all_good(results: Iterable[Any]) -> list[Any]:
    found = list(results)
    failures = [
        say("Sample {}: {}", n, each.cause) for n, each in enumerate(found) if isinstance(each, Failure)
    ]
    if failures:
        raise InputError(lines(failures[:10]))
    return found


class LandscapeTransformer(TransformerMixin, BaseEstimator):
    """Turns samples into features for scikit-learn.

    A sample is an array of points, an image, a graph, a DataFrame, a dataset, a file or a module. `fit`
    fixes the box and weights, so that a test set cannot move them.

    Parameters
    ----------
    degree : int or list of int
        With several, each has a grid of its own, and their landscapes follow one another along k.
        A module keeps its own degree.
    function : str, list of str or callable
        As in `Settings`. A callable is given each sample's points, distances or graph.
    k, neighbours, max_scale, box, resolution, weights, filtration, backend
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
        Those in force after `fit`. For a list of degrees, `box_` and `weights_` are lists too.
    """

    def __init__(
        self,
        degree: int | Sequence[int] = 1,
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
        for name, value in settings.items():
            if value is not None:
                setattr(self, name, value)

    def __getattr__(self, name: str) -> Any:
        """A filtration's setting that was not given."""
        if name.startswith("_") or name not in filtration_settings():
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")
        return None

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """With the settings of every filtration, which the signature does not list."""
        return {name: getattr(self, name, None) for name in filtration_settings()} | super().get_params(deep)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array, tags.input_tags.three_d_array = False, True
        return tags

    def fit(self, X: Any, y: Any = None) -> Self:
        """`X` is a list of samples."""
        self._fit(as_list(X))
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        """As `fit` and then `transform`."""
        if type(self) is not LandscapeTransformer:  # a subclass may have its own
            return self.fit(X, y).transform(X)
        return self._transform(self._fit(as_list(X)))

    def _fit(self, items: list[Any]) -> list[Any]:
        """Returns the samples, with the filtrations of the small ones."""
        if not items:
            raise InputError("fit needs one or more samples.")
        several = np.ndim(self.degree) > 0
        degrees = np.ravel(self.degree).tolist()
        if not degrees or len(set(degrees)) < len(degrees):
            raise InputError.saying("[degree] needs one or more different degrees, not {!r}.", self.degree)
        if len(degrees) == 1 and (modules := modules_among(items)):
            degrees = [modules[0].degree]
        # Left as defaults, these drop to fit the largest sample, and do not apply to an image.
        given = {name: value for name, value in self.get_params().items() if setting_called(name)}
        given = {n: v for n, v in given.items() if not (np.isscalar(v) and v == DEFAULTS.get(n))}
        settings = [Settings(**given | {"degree": degree}) for degree in degrees]

        def data() -> Iterable[Any]:
            return (_as_data(item, settings[0]) for item in items)

        with self._workers(items) as workers:
            read = list(
                workers.map_together(
                    "Reading samples", sharing.defaults_of_each, data(), len(items), settings[0]
                )
            )
            defaults = _all_good(
                sharing.mismatches([own if isinstance(own, Failure) else own[0] for own in read])
            )
            items = [filtered or item for item, (_, filtered) in zip(items, read, strict=True)]
            axes = defaults[0].axes
            fitted = [
                sharing.shared_grid(
                    sharing.shared_filtration(own, defaults), len(axes), workers, data, len(items)
                )
                for own in settings
            ]
        grid = Grid(fitted[0].box, fitted[0].resolution)
        grid.require_room(fitted[0].k)
        self.axes_, self._each_degree, self._defaults = axes, fitted, defaults[0]
        self.settings_: Any = fitted if several else fitted[0]
        self.box_ = [own.box for own in fitted] if several else fitted[0].box
        self.weights_ = [own.weights for own in fitted] if several else fitted[0].weights
        self.max_scale_ = min(found.max_scale for found in defaults)
        self.shape_ = (len(fitted) * fitted[0].k, *grid.shape)
        return items

    def _workers(self, items: list[Any]) -> Workers:
        if (modules := modules_among(items)) and np.size(self.degree) > 1:
            raise InputError.saying(
                "A module has one degree. Give filtrations or data, or a single [degree]."
            )
        return Workers(self.n_jobs, threads=bool(modules))

    def transform(self, X: Any) -> np.ndarray:
        """Their landscapes, on the grid that `fit` chose."""
        check_is_fitted(self)
        return self._transform(as_list(X))

    def _transform(self, items: list[Any]) -> np.ndarray:
        fitted = self._each_degree
        modules_among(items, self.max_scale_)
        data = [_as_data(item, fitted[0]) for item in items]
        grids = [(own, Grid(own.box, own.resolution)) for own in fitted]
        values = np.empty((len(data), len(fitted), fitted[0].k, *self.shape_[1:]))

        def filled(results: Iterable[Any]) -> Iterator[Failure | None]:
            for own, result in zip(values, results, strict=True):
                if not isinstance(result, Failure):
                    for place, array in enumerate(result):
                        own[place] = array
                yield result if isinstance(result, Failure) else None

        with self._workers(items) as workers:
            job = _values, fitted[0], grids, self._defaults
            _all_good(
                filled(workers.map_together("Computing landscapes", sharing.of_each, data, len(data), *job))
            )
        return values.reshape(len(data), *([np.prod(self.shape_)] if self.flatten else self.shape_))

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """k1_0_0 is λ(1) at the first node. With several degrees it is h0_k1_0_0, and so on."""
        check_is_fitted(self)
        names = []
        for own in self._each_degree:
            prefix = f"h{own.degree}_" if len(self._each_degree) > 1 else ""
            nodes = np.ndindex(own.k, *self.shape_[1:])
            names += [f"{prefix}k{k + 1}_{'_'.join(map(str, node))}" for k, *node in nodes]
        return np.array(names, object)
