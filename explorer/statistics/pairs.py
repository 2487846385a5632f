"""The tests between two groups, and how well each kind of feature tells groups apart."""

from dataclasses import asdict
from typing import cast

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from explorer.statistics import classification, geometry
from explorer.statistics.choices import Testing
from explorer.statistics.cohort import Cohort
from explorer.statistics.confidence import band
from explorer.statistics.design import Design, Relabellings
from explorer.statistics.permutation import difference_map, distance_test, gram, weight_sweep
from explorer.statistics.results import DistanceResult, PairResult, RegionResult, Scores, SweepResult

Kernels = dict[str, np.ndarray]


def _observed(landscapes: xr.DataArray, design: Design) -> tuple[np.ndarray, np.ndarray]:
    return design.observe(landscapes.values), geometry.measure(landscapes)


def kernels_of(cohort: Cohort, design: Design) -> Kernels:
    sets = {
        "landscapes": [cohort.landscapes],
        "scale_only": [cohort.scale_only],
        "weight_sweep": cohort.sweep,
    }
    kernels = {
        name: np.array([gram(*_observed(each, design)) for each in found])
        for name, found in sets.items()
        if len(found)
    }
    if cohort.counts is not None:
        kernels["count"] = gram(design.observe(np.log1p(cohort.counts)), 1)[None]
    return kernels


def scores(kernels: Kernels, design: Design, seed: int) -> Scores | None:
    if not (splits := classification.folds(design, seed)):
        return None
    with threadpool_limits(1):  # the matrices are small
        found = {
            name: classification.accuracy(kernel, design, splits, seed) for name, kernel in kernels.items()
        }
    named = {name: asdict(score) for name, score in found.items() if score}
    return cast(Scores, {"largest_group": design.sizes.max() / len(design), **named})


def differing(p_values: np.ndarray, level: float) -> np.ndarray:
    return p_values <= 1 - level + 1e-12


def pair_result(
    cohort: Cohort, region: RegionResult, options: Testing, pairs: int
) -> tuple[PairResult, np.ndarray]:
    """Of the groups that `region` is of, which are one of so many `pairs`; and each node's p-value."""
    design = cohort.design(region["groups"])
    relabellings = Relabellings(design, options.permutations, options.seed)

    def tested(observations: np.ndarray, measure: ArrayLike, p: float = options.p) -> DistanceResult:
        return cast(DistanceResult, asdict(distance_test(observations, measure, relabellings, p)))

    observations, measure = _observed(cohort.landscapes, design)
    kernels, swept = kernels_of(cohort, design), None
    # Bonferroni, so that the error is held over all pairs as well as all nodes.
    nodes = (difference_map(observations, relabellings) * pairs).clip(max=1)
    if cohort.sweep:
        sweep = weight_sweep(kernels["weight_sweep"], relabellings, options.level)
        swept = SweepResult(
            weights=cohort.sweep_weights,
            separation=sweep.separation.tolist(),
            threshold=sweep.threshold,
            best_weights=cohort.sweep_weights[sweep.best],
            p_value=sweep.p_value,
        )
    result = PairResult(
        groups=region["groups"],
        **tested(observations, measure),
        permutations=len(relabellings.contrasts) - 1,
        exact=relabellings.exact,
        least_p_value=relabellings.least_p,
        paired_units=len(design.pairs),
        band_half_width=band(observations, design, options.level, options.seed),
        difference_map={
            "p_value": nodes.min(),
            "nodes_differing": int(differing(nodes, options.level).sum()),
        },
        scale_only=tested(*_observed(cohort.scale_only, design)),
        count=None if cohort.counts is None else tested(design.observe(cohort.counts), 1, 2),
        weight_sweep=swept,
        classification=scores(kernels, design, options.seed),
        region=region,
    )
    return result, nodes
