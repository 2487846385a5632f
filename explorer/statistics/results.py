"""The parts of a comparison's result. They are dicts, with the keys that the JSON has."""

from typing import NotRequired, TypedDict

import numpy as np


class Estimate(TypedDict):
    mean: float
    low: float
    high: float


class Tested(TypedDict):
    """`p_value` is adjusted across the pairs of groups."""

    p_value: float
    p_value_unadjusted: NotRequired[float]


class DistanceResult(Tested):
    statistic: float
    studentised: float


class SweepResult(Tested):
    weights: list[tuple[float, ...]]
    separation: list[float]
    threshold: float
    best_weights: tuple[float, ...]


class RegionResult(Tested):
    groups: list[str]
    method: str
    difference: Estimate
    t: float
    degrees_of_freedom: float


class Integrals(TypedDict):
    """Of λ(k) over the region. `capped` says whether max_scale limits any of them."""

    region: list[list[float]]
    k: int
    grid_error: float
    samples: np.ndarray
    capped: bool
    capped_samples: np.ndarray
    groups: dict[str, Estimate]
    comparisons: list[RegionResult]


class Score(TypedDict):
    accuracy: float
    balanced: float


class Scores(TypedDict):
    largest_group: float
    landscapes: NotRequired[Score]
    scale_only: NotRequired[Score]
    weight_sweep: NotRequired[Score]
    count: NotRequired[Score]


class MapResult(TypedDict):
    p_value: float
    nodes_differing: int


class PatternResult(Tested):
    """`confounded` says that the count, or the area, tells the two groups apart."""

    confounded: bool
    nodes_differing: int


class PairResult(DistanceResult):
    groups: list[str]
    permutations: int
    exact: bool
    least_p_value: float
    paired_units: int
    band_half_width: float
    difference_map: MapResult
    pattern_p_value: float | None
    pattern: PatternResult | None
    scale_only: DistanceResult | None
    count: DistanceResult | None
    weight_sweep: SweepResult | None
    classification: Scores | None
    region: RegionResult


class Spread(TypedDict):
    mean: float
    median: float
    min: int
    max: int


class GroupResult(TypedDict):
    name: str
    samples: int
    units: int
    counts: Spread | None
    original_counts: Spread | None
    band_half_width: float
    region: Estimate


class SampleResult(TypedDict):
    name: str
    group: str
    unit: str | None
    count: int | None
    original_count: int | None
    region_integral: float
    map_x: float
    map_y: float
    landscapes_limited_by_max_scale: bool
    integral_limited_by_max_scale: bool


class Compared(TypedDict):
    inputs: list[str]
    labels: str | None
    sample_column: str | None
    group_column: str | None
    unit_column: str | None
    samples: int
    units: int
    paired: bool
    paired_units: int


class SurvivalCurve(TypedDict):
    """Kaplan and Meier's estimate. `censored` has the (time, survival) of each unit that was."""

    name: str
    units: int
    times: list[float]
    survival: list[float]
    censored: list[tuple[float, float]]


class AssociationResult(Tested):
    """`kind` is "covariate", "outcome" or "survival". `values` and `scores` have an entry for each unit."""

    kind: str
    name: str
    adjusted_for: list[str]
    units: int
    pattern_p_value: float | None
    nodes_differing: int
    values: list[float] | list[str]
    scores: list[float]
    curves: NotRequired[list[SurvivalCurve]]
