"""Every figure of a comparison, from a cohort and its groups."""

from copy import copy
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Self

import numpy as np
import xarray as xr
from threadpoolctl import threadpool_limits

from explorer.errors import InputError, whole_number
from explorer.formats import check_output, replacing
from explorer.formats.source import listed
from explorer.landscapes import Box, limited
from explorer.landscapes.grid import checked_box
from explorer.progress import report
from explorer.settings import NAMES
from explorer.statistics import classification, geometry, saving, summary
from explorer.statistics.cautions import cautions
from explorer.statistics.cohort import Cohort
from explorer.statistics.design import Design, Relabellings, holm
from explorer.statistics.intervals import band, checked_level, mean_interval, t_test
from explorer.statistics.permutation import checked_p, difference_map, distance_test, gram, weight_sweep

SUFFIXES = (".json", ".html", ".csv")


@dataclass(frozen=True)
class Options:
    p: float = 2
    permutations: int = 10_000
    level: float = 0.95
    seed: int = 0
    region: Box | None = None
    region_k: int = 1

    def __post_init__(self) -> None:
        checked_p(self.p)
        checked_level(self.level)
        whole_number("permutations", self.permutations, 1)
        whole_number("seed", self.seed, 0)
        whole_number("region_k", self.region_k, 1)
        if self.region is not None:
            checked_box(self.region)


class Comparison:
    """`compared`, `groups` and `comparisons` are as in the JSON; the methods give the arrays behind them."""

    def __init__(self, cohort: Cohort, options: Options | None = None) -> None:
        self.cohort, self.options = cohort, options or Options()
        self.design = cohort.study.checked_design(cohort.members)
        self.compared = cohort.study.described(cohort.members)
        self.pairs = list(combinations(self.design.names, 2))
        self._limited = limited(cohort.landscapes)
        self.node_p_values: dict[tuple[str, str], np.ndarray] = {}
        self.integrals = self.region_tests(self.options.region, self.options.region_k)
        self.groups = [self._group(name) for name in self.design.names]
        self.comparisons = []
        for done, pair in enumerate(self.pairs):
            report("Testing each pair of groups", done, len(self.pairs))
            self.comparisons.append(self._pair(pair))
        _adjust(self.comparisons)
        for name in "count", "scale_only", "weight_sweep":
            _adjust([entry[name] for entry in self.comparisons if entry[name]])
        for entry, test in zip(self.comparisons, self.integrals["comparisons"], strict=True):
            entry["region"] = test
        report("Classifying")
        self.classification = (
            self._accuracies(self.design) if len(self.pairs) > 1 else self.comparisons[0]["classification"]
        )
        report("Measuring distances")
        self.distances = geometry.distance_matrix(cohort.landscapes, self.options.p)
        self.map = geometry.sample_map(self.distances)
        self.notes = [*cohort.notes, *cautions(self)]

    def _observed(self, landscapes: xr.DataArray, design: Design) -> tuple[np.ndarray, np.ndarray]:
        return design.observe(landscapes.values), geometry.measure(landscapes)

    def _kernels(self, design: Design) -> dict[str, np.ndarray]:
        cohort = self.cohort
        sets = {
            "landscapes": [cohort.landscapes],
            "scale_only": [cohort.scale_only],
            "weight_sweep": cohort.sweep,
        }
        kernels = {
            name: np.array([gram(*self._observed(each, design)) for each in found])
            for name, found in sets.items()
            if len(found)
        }
        if cohort.counts is not None:
            kernels["count"] = gram(design.observe(np.log1p(cohort.counts)), 1)[None]
        return kernels

    def _accuracies(
        self, design: Design, kernels: dict[str, np.ndarray] | None = None
    ) -> dict[str, Any] | None:
        splits, kernels = classification.folds(design, self.options.seed), kernels or self._kernels(design)
        if not splits:
            return None
        with threadpool_limits(1):  # the matrices are small
            scores = {
                name: classification.accuracy(k, design, splits, self.options.seed)
                for name, k in kernels.items()
            }
        return {"largest_group": design.sizes.max() / len(design)} | {
            name: asdict(score) for name, score in scores.items() if score
        }

    def _group(self, name: str) -> dict[str, Any]:
        cohort, design = self.cohort, self.cohort.design([name])
        inside = np.array([member.group == name for member in cohort.members])

        def spread(counts: np.ndarray | None) -> dict[str, float] | None:
            measures: dict[str, Any] = {"mean": np.mean, "median": np.median, "min": np.min, "max": np.max}
            return (
                None
                if counts is None
                else {key: measure(counts[inside]) for key, measure in measures.items()}
            )

        return {
            "name": name,
            "samples": int(inside.sum()),
            "units": len(design),
            "counts": spread(cohort.counts),
            "original_counts": spread(cohort.original_counts),
            "band_half_width": band(
                design.observe(cohort.landscapes.values), design, self.options.level, self.options.seed
            ),
            "region": self.integrals["groups"][name],
        }

    def _pair(self, pair: tuple[str, str]) -> dict[str, Any]:
        cohort, options, design = self.cohort, self.options, self.cohort.design(pair)
        relabellings = Relabellings(design, options.permutations, options.seed)
        observations, measure = self._observed(cohort.landscapes, design)
        kernels = self._kernels(design)
        # Bonferroni, so that the error is held over all pairs as well as all nodes.
        nodes = self.node_p_values[pair] = (
            difference_map(observations, relabellings) * len(self.pairs)
        ).clip(max=1)
        entry = {
            "groups": list(pair),
            **asdict(distance_test(observations, measure, relabellings, options.p)),
            "permutations": len(relabellings.contrasts) - 1,
            "exact": relabellings.exact,
            "least_p_value": relabellings.least_p,
            "paired_units": len(design.pairs),
            "band_half_width": band(observations, design, options.level, options.seed),
            "difference_map": {"p_value": nodes.min(), "nodes_differing": int(self._differs(nodes).sum())},
            "scale_only": asdict(
                distance_test(*self._observed(cohort.scale_only, design), relabellings, options.p)
            ),
            "count": None,
            "weight_sweep": None,
            "classification": self._accuracies(design, kernels),
        }
        if cohort.counts is not None:
            entry["count"] = asdict(distance_test(design.observe(cohort.counts), 1, relabellings))
        if cohort.sweep:
            sweep = weight_sweep(kernels["weight_sweep"], relabellings, options.level)
            entry["weight_sweep"] = {
                "weights": cohort.sweep_weights,
                "separation": sweep.separation.tolist(),
                "threshold": sweep.threshold,
                "best_weights": cohort.sweep_weights[sweep.best],
                "p_value": sweep.p_value,
            }
        return entry

    def _differs(self, p_values: np.ndarray) -> np.ndarray:
        return p_values <= 1 - self.options.level + 1e-12

    def region_tests(self, region: Box | None = None, k: int = 1) -> dict[str, Any]:
        """∫ λ(k) over `region`, chosen in advance, for each sample, with intervals and t-tests."""
        landscapes, level = self.cohort.landscapes, self.options.level
        measure = geometry.measure(landscapes, region, k)
        if not measure.any():
            raise InputError(
                f"The region has no area inside the box {landscapes.attrs['box']}. Move it, or widen the box."
            )
        if (
            (own := self.cohort.on_region) is not None
            and region is not None
            and checked_box(region) == own.attrs["box"]
        ):
            landscapes, measure = own, geometry.measure(own, region, k)
        values = landscapes.values.reshape(len(landscapes), -1) @ measure.ravel()
        tests = []
        for pair in self.pairs:
            design = self.cohort.design(pair)
            tests.append({"groups": list(pair), **asdict(t_test(design.observe(values), design, level))})
        _adjust(tests)
        box = np.array(landscapes.attrs["box"])
        capped = (limited(landscapes) & (measure > 0)).reshape(len(values), -1).any(axis=1)
        return {
            "region": (box if region is None else np.clip(region, box[:, :1], box[:, 1:])).tolist(),
            "k": k,
            "samples": values,
            "capped": bool(capped.any()),
            "capped_samples": capped,
            "groups": {
                name: asdict(mean_interval(self.cohort.design([name]).observe(values), level))
                for name in self.design.names
            },
            "comparisons": tests,
        }

    def with_region(self, region: Box, k: int = 1) -> Self:
        """The same comparison, with its integrals over another region."""
        other = copy(self)
        other.options = replace(self.options, region=region, region_k=k)
        other.integrals = found = self.region_tests(region, k)
        other.groups = [group | {"region": found["groups"][group["name"]]} for group in self.groups]
        other.comparisons = [
            entry | {"region": test}
            for entry, test in zip(self.comparisons, found["comparisons"], strict=True)
        ]
        return other

    def mean(self, group: str) -> xr.DataArray:
        """The mean over units, each of which is the mean of its samples."""
        landscapes = self.cohort.landscapes
        return landscapes[0].copy(
            data=self.cohort.design([str(group)]).observe(landscapes.values).mean(axis=0)
        )

    def limited_nodes(self, *groups: str) -> xr.DataArray:
        """Where max_scale limits a sample of these groups, so that their true means may be higher."""
        inside = [member.group in map(str, groups) for member in self.cohort.members]
        return self.cohort.landscapes[0].copy(data=self._limited[inside].any(axis=0))

    @property
    def limited(self) -> dict[str, bool]:
        """Whether max_scale limits any value of each kind, and so all that is computed from those."""
        return {
            "landscapes": bool(self._limited.any()),
            "scale_only": bool(limited(self.cohort.scale_only).any()),
            "weight_sweep": any(limited(each).any() for each in self.cohort.sweep),
            "region": self.integrals["capped"],
        }

    def band(self, group: str) -> tuple[xr.DataArray, xr.DataArray]:
        mean, reach = self.mean(group), self.groups[self.design.names.index(str(group))]["band_half_width"]
        return (mean - reach).clip(min=0), mean + reach

    def difference(self, a: str, b: str) -> xr.DataArray:
        return (mean := self.mean(a)).copy(data=mean.values - self.mean(b).values)

    def differs(self, a: str, b: str) -> xr.DataArray:
        """Where the groups differ, with the chance of any false node in any pair held at 1 − level."""
        pair = next((pair for pair in self.pairs if {*pair} == {str(a), str(b)}), None)
        if pair is None:
            raise InputError(f"Name two of the groups {listed(self.design.names)}.")
        return self.mean(a).copy(data=self._differs(self.node_p_values[pair]))

    @cached_property
    def interleaving_lower_bounds(self) -> np.ndarray:
        """Between each two samples: the greatest ∞-distance over the weights computed."""
        return np.max(
            [geometry.distance_matrix(each, np.inf) for each in (self.cohort.landscapes, *self.cohort.sweep)],
            axis=0,
        )

    def kernel(self) -> np.ndarray:
        return geometry.kernel(self.cohort.landscapes)

    @property
    def settings(self) -> dict[str, Any]:
        attrs = self.cohort.landscapes.attrs
        return {name: attrs[name] for name in NAMES if attrs.get(name) is not None}

    def samples(self) -> list[dict[str, Any]]:
        cohort = self.cohort
        return [
            {
                "name": member.name,
                "group": member.group,
                "unit": member.unit,
                "count": None if cohort.counts is None else cohort.counts[place],
                "original_count": None if cohort.original_counts is None else cohort.original_counts[place],
                "region_integral": self.integrals["samples"][place],
                "map_x": self.map[place, 0],
                "map_y": self.map[place, 1],
                "landscapes_limited_by_max_scale": bool(self._limited[place].any()),
                "integral_limited_by_max_scale": bool(self.integrals["capped_samples"][place]),
            }
            for place, member in enumerate(cohort.members)
        ]

    def to_dict(self) -> dict[str, Any]:
        return saving.as_dict(self)

    def text(self, suffix: str) -> str:
        """The whole result as ".json" or ".html", or the table of samples as ".csv"."""
        if suffix == ".html":
            from explorer.statistics.report import html_report

            return html_report(self)
        return saving.as_csv(self) if suffix == ".csv" else saving.as_json(self)

    def save(self, path: str | Path, *, force: bool = False) -> None:
        text = self.text(check_output(path, SUFFIXES, force=force).suffix.lower())
        with replacing(path) as file:
            file.write(text.encode())

    def __str__(self) -> str:
        return summary.plain_summary(self)


def _adjust(tests: list[dict[str, Any]]) -> None:
    """`p_value` becomes Holm's. A test that could not be made still counts as one of the family."""
    raw = np.array([test["p_value"] for test in tests], float)
    for test, own, adjusted in zip(tests, raw, holm(np.nan_to_num(raw, nan=1)), strict=True):
        test.update(p_value=float(own if np.isnan(own) else adjusted), p_value_unadjusted=float(own))
