"""Each sample's integral over a region, with intervals and t-tests."""

from dataclasses import asdict
from itertools import combinations
from typing import cast

import numpy as np

from explorer.errors import InputError
from explorer.landscapes.grid import Box, checked_box
from explorer.landscapes.measures import integral_error, limited
from explorer.statistics import geometry
from explorer.statistics.adjustment import adjust, withhold
from explorer.statistics.cohort import Cohort
from explorer.statistics.confidence import adjusted_t_test, mean_interval, t_test
from explorer.statistics.results import Estimate, Integrals, RegionResult


def integrals(cohort: Cohort, region: Box | None, k: int, level: float) -> Integrals:
    landscapes, names = cohort.landscapes, cohort.design().names
    measure = geometry.measure(landscapes, region, k)
    if not measure.any():
        raise InputError(
            f"The region has no area inside the box {landscapes.attrs['box']}. Move it, or widen the box."
        )
    if (
        (own := cohort.on_region) is not None
        and region is not None
        and checked_box(region) == own.attrs["box"]
    ):
        landscapes, measure = own, geometry.measure(own, region, k)
    values = landscapes.values.reshape(len(landscapes), -1) @ measure.ravel()
    tests = []
    for pair in combinations(names, 2):
        design = cohort.design(pair)
        covariates = design.observe(cohort.traits.nuisance(cohort.members))
        own_values = design.observe(values)
        found = (
            adjusted_t_test(own_values, design, covariates, level)
            if covariates.size
            else t_test(own_values, design, level)
        )
        tests.append(cast(RegionResult, {"groups": list(pair), **asdict(found)}))
    adjust(tests)
    if cohort.sampling.descriptive:
        withhold(tests)
    box = np.array(landscapes.attrs["box"])
    capped = (limited(landscapes) & (measure > 0)).reshape(len(values), -1).any(axis=1)
    intervals = {name: mean_interval(cohort.design([name]).observe(values), level) for name in names}
    return Integrals(
        region=(box if region is None else np.clip(region, box[:, :1], box[:, 1:])).tolist(),
        k=k,
        grid_error=integral_error(landscapes[0], region and np.clip(region, box[:, :1], box[:, 1:]), k),
        samples=values,
        capped=bool(capped.any()),
        capped_samples=capped,
        groups={name: cast(Estimate, asdict(interval)) for name, interval in intervals.items()},
        comparisons=tests,
    )
