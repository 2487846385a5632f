"""Whether landscapes go with a covariate, an outcome or survival. Each unit is one observation."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import xarray as xr
from sklearn.model_selection import KFold

from explorer.statistics import geometry, survival, traits
from explorer.statistics.choices import Testing
from explorer.statistics.cohort import Cohort
from explorer.statistics.design import Design
from explorer.statistics.pairs import differing
from explorer.statistics.permutation import gram
from explorer.statistics.regression import Regression
from explorer.statistics.results import AssociationResult

FOLDS = 5


class Association(NamedTuple):
    """`effect` is the change of λ for one standard deviation of what is tested."""

    result: AssociationResult
    effect: xr.DataArray
    differs: xr.DataArray


def cross_validated(kernel: np.ndarray, target: np.ndarray, seed: int) -> np.ndarray:
    """Each unit's score along the direction that goes with the target in the other folds.

    It is in standard deviations of those folds' scores, from their median.
    """
    scores = np.zeros(len(target))
    for train, test in KFold(min(FOLDS, len(target)), shuffle=True, random_state=seed % 2**32).split(target):
        every = kernel[:, train] @ (target[train] - target[train].mean())
        scores[test] = (every[test] - np.median(every[train])) / (every[train].std() or np.inf)
    return scores


def associations(cohort: Cohort, options: Testing) -> list[Association]:
    members, given = cohort.members, cohort.traits
    if not given.names:
        return []
    units = Design([""] * len(members), cohort.sampling.units(members))
    observations, measure = units.observe(cohort.landscapes.values), geometry.measure(cohort.landscapes)
    kernel = gram(observations, measure)
    of_excess = None if cohort.excess is None else gram(units.observe(cohort.excess.values), measure)
    groups = (
        pd.get_dummies([member.group for member in members], drop_first=True)
        .to_numpy(float)
        .reshape(len(members), -1)
    )

    def tested(kind: str, name: str, target: np.ndarray, values: Any) -> Association:
        nuisance = units.observe(given.nuisance(members, name))
        others = [each for each in given.covariates if each != name]
        if kind == "covariate" and groups.size:
            nuisance, others = np.c_[nuisance, units.observe(groups)], [*others, "group"]
        model = Regression(
            target / np.where(target.std(axis=0) > 0, target.std(axis=0), 1),
            nuisance,
            options.permutations,
            options.seed,
        )
        p_value, nodes = model.test_and_map(observations, kernel)
        differs = differing(nodes, options.level)
        pattern = None
        if of_excess is not None:
            sizes = np.c_[nuisance, cohort.sizes(units)]
            pattern = Regression(target, sizes, options.permutations, options.seed).p_value(of_excess)
        basis = np.c_[np.ones(len(target)), nuisance]
        left = np.eye(len(target)) - basis @ np.linalg.pinv(basis)
        result = AssociationResult(
            kind=kind,
            name=name,
            adjusted_for=others,
            units=len(units),
            p_value=p_value if model.is_possible else np.nan,
            pattern_p_value=pattern if model.is_possible or pattern is None else np.nan,
            nodes_differing=int(differs.sum()),
            values=list(values),
            scores=cross_validated(kernel, left @ target.sum(axis=1), options.seed).tolist(),
        )
        like = cohort.landscapes[0]
        return Association(result, like.copy(data=model.effect(observations)), like.copy(data=differs))

    found = []
    for name in given.covariates:
        target = units.observe(traits.coded(members, name))
        levels = traits.written_values(members, name)[units.firsts]
        found.append(
            tested("covariate", name, target, target[:, 0] if traits.is_numeric(members, name) else levels)
        )
    if given.outcome:
        outcome = units.observe(traits.numbers(members, given.outcome))
        found.append(tested("outcome", given.outcome, outcome[:, None], outcome))
    if given.survival:
        times, events = (
            traits.numbers(members, given.survival[0])[units.firsts],
            traits.events(members, given.survival[1])[units.firsts],
        )
        residuals = survival.martingale_residuals(times, events, units.observe(given.nuisance(members)))
        found.append(tested("survival", given.survival[0], residuals[:, None], times))
        high = np.array(found[-1].result["scores"]) > 0
        halves = ("low score", ~high), ("high score", high)
        found[-1].result["curves"] = [
            survival.curve(name, times[own], events[own]) for name, own in halves if own.any()
        ]
    return found
