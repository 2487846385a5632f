"""Every figure of a comparison, from a cohort. It words, draws and saves nothing."""

from copy import copy
from functools import cached_property
from itertools import combinations
from typing import Any, Self

import numpy as np
import xarray as xr

from explorer.errors import InputError
from explorer.formats.source import listed
from explorer.landscapes import Box, limited
from explorer.progress import report
from explorer.recipe import all_settings
from explorer.statistics import geometry
from explorer.statistics.adjustment import adjust, withhold
from explorer.statistics.associations import associations
from explorer.statistics.choices import Testing, testing
from explorer.statistics.cohort import Cohort
from explorer.statistics.confidence import band
from explorer.statistics.pairs import PairMaps, differing, kernels_of, pair_result, scores
from explorer.statistics.regions import integrals
from explorer.statistics.results import GroupResult, PairResult, SampleResult, Spread


class Inference:
    """`compared`, `groups` and `comparisons` are as in the JSON; the methods give the arrays behind them."""

    def __init__(self, cohort: Cohort, options: Testing) -> None:
        self.cohort, self.options = cohort, options
        self.design = cohort.sampling.checked_design(cohort.members)
        self.compared = cohort.sampling.described(cohort.members)
        self.pairs = list(combinations(self.design.names, 2))
        self._limited = limited(cohort.landscapes)
        self.integrals = integrals(cohort, options.region, options.region_k, options.level)
        self.groups = [self._group(name) for name in self.design.names]
        self.comparisons: list[PairResult] = []
        self.maps: dict[tuple[str, str], PairMaps] = {}
        for done, (pair, region) in enumerate(zip(self.pairs, self.integrals["comparisons"], strict=True)):
            report("Testing each pair of groups", done, len(self.pairs))
            entry, self.maps[pair] = pair_result(cohort, region, options, len(self.pairs))
            self.comparisons.append(entry)
        families = [
            (entry, entry["pattern"], entry["count"], entry["scale_only"], entry["weight_sweep"])
            for entry in self.comparisons
        ]
        for family in zip(*families, strict=True):
            adjust([test for test in family if test])
        for entry in self.comparisons:
            entry["pattern_p_value"] = entry["pattern"]["p_value"] if entry["pattern"] else None
        self.links = associations(cohort, options)
        self.associations = [link.result for link in self.links]
        if cohort.sampling.descriptive:
            self._withhold()
        report("Classifying")
        self.classification = (
            scores(kernels_of(cohort, self.design), self.design, options.seed)
            if len(self.pairs) > 1
            else next((entry["classification"] for entry in self.comparisons), None)
        )
        report("Measuring distances")
        self.distances = geometry.distance_matrix(cohort.landscapes, options.p)
        self.map = geometry.sample_map(self.distances)

    def _withhold(self) -> None:
        """Parts of one slide are not independent, and p-values that take them to be are far too small."""
        withhold([self.comparisons, self.associations])
        for pair, maps in self.maps.items():
            ones = np.ones_like(maps.p_values)
            self.maps[pair] = maps._replace(
                p_values=ones, excess_p_values=None if maps.excess_difference is None else ones
            )
        for entry in self.comparisons:
            entry["difference_map"]["nodes_differing"] = 0
            if entry["pattern"]:
                entry["pattern"]["nodes_differing"] = 0

    @property
    def node_p_values(self) -> dict[tuple[str, str], np.ndarray]:
        return {pair: maps.p_values for pair, maps in self.maps.items()}

    def _group(self, name: str) -> GroupResult:
        cohort, design = self.cohort, self.cohort.design([name])
        inside = np.array([member.group == name for member in cohort.members])

        def spread(counts: np.ndarray | None) -> Spread | None:
            if counts is None:
                return None
            own = counts[inside]
            return Spread(mean=own.mean(), median=float(np.median(own)), min=own.min(), max=own.max())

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

    def with_region(self, region: Box | None, k: int = 1) -> Self:
        """The same comparison, with its integrals over another region."""
        other = copy(self)
        other.options = testing(**self.options.values | {"region": region, "region_k": k})
        other.integrals = found = integrals(self.cohort, region, k, self.options.level)
        other.groups = [{**group, "region": found["groups"][group["name"]]} for group in self.groups]
        other.comparisons = [
            {**entry, "region": test}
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
            "scale_only": self.cohort.scale_only is not None and bool(limited(self.cohort.scale_only).any()),
            "weight_sweep": any(limited(each).any() for each in self.cohort.sweep),
            "region": self.integrals["capped"],
        }

    def band(self, group: str) -> tuple[xr.DataArray, xr.DataArray]:
        """The lower and upper edges of the band that holds the group's true mean."""
        mean, reach = self.mean(group), self.groups[self.design.names.index(str(group))]["band_half_width"]
        return (mean - reach).clip(min=0), mean + reach

    def _maps(self, a: str, b: str, pattern: bool) -> tuple[np.ndarray, np.ndarray]:
        pair = next((pair for pair in self.pairs if {*pair} == {str(a), str(b)}), None)
        if pair is None:
            raise InputError(f"Name two of the groups {listed(self.design.names)}.")
        difference, p_values = self.maps[pair][2:] if pattern else self.maps[pair][:2]
        if difference is None or p_values is None:
            raise InputError("The pattern was not tested in this comparison.")
        return difference if pair[0] == str(a) else -difference, p_values

    def difference(self, a: str, b: str, pattern: bool = False) -> xr.DataArray:
        """The mean of `a` less that of `b`, allowing for covariates. With `pattern`, of the excess."""
        return self.cohort.landscapes[0].copy(data=self._maps(a, b, pattern)[0])

    def differs(self, a: str, b: str, pattern: bool = False) -> xr.DataArray:
        """Where the groups differ, with the chance of any false node in any pair held at 1 − level."""
        return self.cohort.landscapes[0].copy(
            data=differing(self._maps(a, b, pattern)[1], self.options.level)
        )

    def excess(self, group: str) -> xr.DataArray:
        """The group's mean of each sample's landscapes less what chance gives."""
        if self.cohort.excess is None:
            raise InputError("The pattern was not tested in this comparison.")
        return self.cohort.landscapes[0].copy(
            data=self.cohort.design([str(group)]).observe(self.cohort.excess.values).mean(axis=0)
        )

    def association(self, name: str) -> tuple[xr.DataArray, xr.DataArray]:
        """The change of λ for one standard deviation of what was tested; and where that is significant."""
        for link in self.links:
            if link.result["name"] == name:
                return link.effect, link.differs
        raise InputError(
            f"Name one of {listed(link.result['name'] for link in self.links) or 'the columns tested'}."
        )

    @cached_property
    def interleaving_lower_bounds(self) -> np.ndarray:
        """Between each two samples: the greatest ∞-distance over the weights computed."""
        return np.max(
            [geometry.distance_matrix(each, np.inf) for each in (self.cohort.landscapes, *self.cohort.sweep)],
            axis=0,
        )

    def kernel(self) -> np.ndarray:
        """The L2 inner product of each two samples' landscapes."""
        return geometry.kernel(self.cohort.landscapes)

    @property
    def settings(self) -> dict[str, Any]:
        attrs = self.cohort.landscapes.attrs
        return {name: attrs[name] for name in all_settings() if attrs.get(name) is not None}

    def unit_integrals(self) -> dict[str, np.ndarray]:
        """For each group, each of its units' integral over the region."""
        return {
            name: self.cohort.design([name]).observe(self.integrals["samples"]) for name in self.design.names
        }

    def samples(self) -> list[SampleResult]:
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
