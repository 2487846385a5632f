"""The tests between two groups, and how well each kind of feature tells groups apart."""

from dataclasses import asdict
from typing import NamedTuple, cast

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from explorer.statistics import classification, geometry
from explorer.statistics.choices import Testing
from explorer.statistics.cohort import Cohort
from explorer.statistics.confidence import band
from explorer.statistics.design import Design, Relabellings, p_values
from explorer.statistics.permutation import difference_map, distance_test, gram, sweep_of, weight_sweep
from explorer.statistics.regression import Regression
from explorer.statistics.results import (
    DistanceResult,
    PairResult,
    PatternResult,
    RegionResult,
    Scores,
    SweepResult,
)

Kernels = dict[str, np.ndarray]
# If the count explains this share of which group a unit is in, the two cannot be told apart.
CONFOUNDED = 0.8


def _observed(landscapes: xr.DataArray, design: Design) -> tuple[np.ndarray, np.ndarray]:
    return design.observe(landscapes.values), geometry.measure(landscapes)


def kernels_of(cohort: Cohort, design: Design) -> Kernels:
    sets = {
        "landscapes": [cohort.landscapes],
        "scale_only": [] if cohort.scale_only is None else [cohort.scale_only],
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


class PairMaps(NamedTuple):
    """The first group's mean less the second's, with each node's p-value; and the same of the excess."""

    difference: np.ndarray
    p_values: np.ndarray
    excess_difference: np.ndarray | None = None
    excess_p_values: np.ndarray | None = None


def _regression(design: Design, nuisance: np.ndarray, options: Testing) -> Regression:
    return Regression(
        (design.group == 0)[:, None] * 1.0, nuisance, options.permutations, options.seed, design.pairs
    )


def _pattern(
    cohort: Cohort, design: Design, covariates: np.ndarray, options: Testing, pairs: int
) -> tuple[PatternResult, np.ndarray, np.ndarray]:
    assert cohort.excess
    sizes, excess = cohort.sizes(design), design.observe(cohort.excess.values)
    kernel = gram(excess, geometry.measure(cohort.landscapes))
    # The excess may bend with the count, which a straight line takes for a difference between the groups.
    bend = (sizes[:, 0] - sizes[:, 0].mean()) ** 2
    model, bent = (
        _regression(design, np.c_[covariates, each], options) for each in (sizes, np.c_[sizes, bend])
    )
    models = [model, bent] if bent.is_possible else [model]
    tests, maps = zip(*(each.test_and_map(excess, kernel) for each in models), strict=True)
    nodes = (np.max(maps, axis=0) * pairs).clip(max=1)
    sizes = cohort.sizes(design, thinned=False)
    a, b = sizes[design.group == 0], sizes[design.group == 1]
    apart = ((a.min(axis=0) > b.max(axis=0)) | (b.min(axis=0) > a.max(axis=0))).any()
    explained = Regression(design.contrast[:, None], sizes, 0, 0).overlap
    result = PatternResult(
        p_value=max(tests),
        confounded=bool(apart or explained >= CONFOUNDED),
        nodes_differing=int(differing(nodes, options.level).sum()),
    )
    return result, model.effect(excess), nodes


def pair_result(
    cohort: Cohort, region: RegionResult, options: Testing, pairs: int
) -> tuple[PairResult, PairMaps]:
    """Of the groups that `region` is of, which are one of so many `pairs`."""
    design = cohort.design(region["groups"])
    relabellings = Relabellings(design, options.permutations, options.seed)
    covariates = design.observe(cohort.traits.nuisance(cohort.members))
    model = _regression(design, covariates, options) if covariates.size else None

    def tested(observations: np.ndarray, measure: ArrayLike, p: float = options.p) -> DistanceResult:
        if model is None:
            return cast(DistanceResult, asdict(distance_test(observations, measure, relabellings, p)))
        ratios, size = (
            model.ratios(gram(observations, measure)),
            np.sqrt((model.effect(observations) ** 2 * measure).sum()),
        )
        return DistanceResult(
            statistic=size, studentised=ratios[0], p_value=float(p_values(ratios, ratios[0]))
        )

    observations, measure = _observed(cohort.landscapes, design)
    kernels, swept = kernels_of(cohort, design), None
    if model is None:
        difference, nodes = (
            np.tensordot(design.contrast, observations, 1),
            difference_map(observations, relabellings),
        )
    else:
        difference, nodes = (
            model.effect(observations),
            model.test_and_map(observations, kernels["landscapes"][0])[1],
        )
    # Bonferroni, so that the error is held over all pairs as well as all nodes.
    nodes = (nodes * pairs).clip(max=1)
    if cohort.sweep:
        sweep = (
            weight_sweep(kernels["weight_sweep"], relabellings, options.level)
            if model is None
            else sweep_of(np.array([model.ratios(each) for each in kernels["weight_sweep"]]), options.level)
        )
        swept = SweepResult(
            weights=cohort.sweep_weights,
            separation=sweep.separation.tolist(),
            threshold=sweep.threshold,
            best_weights=cohort.sweep_weights[sweep.best],
            p_value=sweep.p_value,
        )
    pattern, *of_excess = (
        (None,) if cohort.excess is None else _pattern(cohort, design, covariates, options, pairs)
    )
    exact = relabellings.exact and model is None
    result = PairResult(
        groups=region["groups"],
        **tested(observations, measure),
        pattern_p_value=pattern["p_value"] if pattern else None,
        pattern=pattern,
        permutations=len(relabellings.contrasts) - 1 if model is None else options.permutations,
        exact=exact,
        least_p_value=relabellings.least_p if model is None else 1 / (options.permutations + 1),
        paired_units=len(design.pairs),
        band_half_width=band(observations, design, options.level, options.seed),
        difference_map={
            "p_value": nodes.min(),
            "nodes_differing": int(differing(nodes, options.level).sum()),
        },
        scale_only=None if cohort.scale_only is None else tested(*_observed(cohort.scale_only, design)),
        count=None if cohort.counts is None else tested(design.observe(cohort.counts), 1, 2),
        weight_sweep=swept,
        classification=scores(kernels, design, options.seed),
        region=region,
    )
    return result, PairMaps(difference, nodes, *of_excess)
