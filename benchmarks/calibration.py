"""How often the tests reject a true null hypothesis, and how often the bands cover the true mean.

    python benchmarks/calibration.py [--cohorts 400]

Cohorts are drawn, with replacement, from two simulated populations of the paper's noisy circles, so
the true mean is known exactly. In the second, patients differ in noise and count, and have several
regions each. Exits with 1 if a rate over the first 400 cohorts is outside its range.
"""

import argparse
import os
import sys
import tempfile

import numpy as np
import pandas as pd

from explorer.settings import Settings
from explorer.statistics import geometry, synthetic
from explorer.statistics.cohort import compute_cohort
from explorer.statistics.design import Design, Relabellings
from explorer.statistics.intervals import band, mean_interval, t_test
from explorer.statistics.members import from_lists
from explorer.statistics.parallel import Workers
from explorer.statistics.permutation import difference_map, distance_test, gram, weight_sweep

SETTINGS = Settings(function="colour", k=2, box=((0, 6), (0, 3)), resolution=21)
REGION = ((2, 6), (0, 1.5))
SAMPLES, PATIENTS, REGIONS = 2000, 300, 6
PERMUTATIONS = 999
# Patients in the first group alone, in the second alone, and in both; then regions a patient and group.
DESIGNS = {
    "30 and 30 samples": (30, 30, 0, None),
    "15 and 15 patients": (15, 15, 0, 4),
    "15 paired patients": (0, 0, 15, 3),
    "8 paired, 7 and 7 not": (7, 7, 8, 3),
}


def population(clouds):
    members = from_lists(clouds, SETTINGS, None, ["all"] * len(clouds), None)
    with Workers() as workers:
        return compute_cohort(members, SETTINGS, workers)


def populations(random):
    plain = [synthetic.circles("A", random, random.poisson(50)) for _ in range(SAMPLES)]
    traits = zip(random.uniform(35, 65, PATIENTS), random.uniform(0.15, 0.35, PATIENTS), strict=True)
    nested = [
        synthetic.circles("A", random, random.poisson(n), noise)
        for n, noise in traits
        for _ in range(REGIONS)
    ]
    return population(plain), population(nested)


def draw(random, first, second, both, regions):
    """The rows of the population, with their groups and units."""
    memberships = ["A"] * first + ["B"] * second + ["AB"] * both
    if regions is None:
        return random.integers(SAMPLES, size=len(memberships)), memberships, None
    rows = []
    for unit, groups in enumerate(memberships):
        patient = random.integers(PATIENTS)
        for group in groups:
            picks = random.integers(REGIONS, size=random.integers(2, regions + 1))
            rows += [(patient * REGIONS + pick, group, unit) for pick in picks]
    return tuple(map(np.array, zip(*rows, strict=True)))


def rejections(cohort, rows, groups, units, seed):
    design = Design(groups, units)
    relabellings = Relabellings(design, PERMUTATIONS, seed)

    def observed(landscapes):
        return design.observe(landscapes.values[rows]), geometry.measure(landscapes)

    values, measure = observed(cohort.landscapes)
    integrals = np.tensordot(values, geometry.measure(cohort.landscapes, REGION, 1), 3)
    kernels = np.array([gram(*observed(each)) for each in cohort.sweep])
    p_values = {
        "Distance, p = 2": distance_test(values, measure, relabellings).p_value,
        "Distance, p = 4": distance_test(values, measure, relabellings, 4).p_value,
        "Map, any node": difference_map(values, relabellings).min(),
        "Weight sweep": weight_sweep(kernels, relabellings).p_value,
        "Scale alone": distance_test(*observed(cohort.scale_only), relabellings).p_value,
        "Count alone": distance_test(design.observe(cohort.counts[rows]), 1, relabellings).p_value,
        "Region's t-test": t_test(integrals, design).p_value,
    }
    if units is not None:
        careless = Relabellings(Design(groups), PERMUTATIONS, seed)
        p_values["(Distance, ignoring units)"] = distance_test(
            cohort.landscapes.values[rows], measure, careless
        ).p_value
    return {name: p <= 0.05 for name, p in p_values.items()}


def coverage(cohort, random, size, seed):
    values, measure = cohort.landscapes.values, geometry.measure(cohort.landscapes, REGION, 1)
    truth, drawn = values.mean(axis=0), values[random.integers(len(values), size=2 * size)]
    one, both = drawn[:size], Design(["A"] * size + ["B"] * size)
    interval = mean_interval(np.tensordot(one, measure, 3))
    return {
        "Band of a mean": abs(one.mean(axis=0) - truth).max() <= band(one, Design(["A"] * size), seed=seed),
        "Band of a difference": abs(np.tensordot(both.contrast, drawn, 1)).max()
        <= band(drawn, both, seed=seed),
        "Region's interval": interval.low <= (truth * measure).sum() <= interval.high,
    }


def rates(title, runs, limits, judged):
    """Prints the rates over the first 400 cohorts and over all; returns those outside the limits."""
    tables = {name: pd.DataFrame(rows) for name, rows in runs.items()}
    first = pd.DataFrame({name: table[:400].mean() for name, table in tables.items()})
    every = pd.DataFrame({name: table.mean() for name, table in tables.items()})
    for count, table in {400: first, len(next(iter(runs.values()))): every}.items():
        print(f"\n{title}, % of {count:,} cohorts\n{(100 * table).round(2).to_string(na_rep='')}", flush=True)
    cells = first[judged].stack().dropna()
    return [
        f"{row}, {column}"
        for (row, column), rate in cells.items()
        if row[0] != "(" and not limits[0] <= rate <= limits[1]
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--cohorts", type=int, default=400)
    seeds = range(max(400, parser.parse_args().cohorts))
    with tempfile.TemporaryDirectory() as cache:
        os.environ["LANDSCAPE_EXPLORER_CACHE"] = cache
        plain, nested = populations(np.random.default_rng(0))
    tests = {
        name: [
            rejections(nested if plan[3] else plain, *draw(np.random.default_rng([1, n, seed]), *plan), seed)
            for seed in seeds
        ]
        for n, (name, plan) in enumerate(DESIGNS.items())
    }
    outside = rates("Rejected at 5%", tests, (0.025, 0.075), list(DESIGNS))
    bands = {
        f"{size} samples": [
            coverage(plain, np.random.default_rng([2, size, seed]), size, seed) for seed in seeds
        ]
        for size in (5, 10, 30)
    }
    outside += rates("Covered at 95%", bands, (0.92, 0.98), ["30 samples"])
    print("\nOutside the range:", "; ".join(outside) or "none")
    return bool(outside)


if __name__ == "__main__":
    sys.exit(main())
