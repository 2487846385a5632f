"""The heavy work of the view, as functions that a worker process can be given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from explorer.settings import Settings
from explorer.statistics.comparison import SUFFIXES, Comparison, compare
from explorer.statistics.synthetic import discs_cohort


@dataclass(frozen=True)
class Outcome:
    comparison: Comparison
    downloads: dict[str, str]


def run_comparison(paths: list[Path] | None, settings: Settings, options: dict[str, Any]) -> Outcome:
    """With no paths, the paper's discs. Samples run on threads, which end with a cancelled worker."""
    samples: Any = paths
    if paths is None:
        samples, groups = discs_cohort(options["seed"])
        options = options | {"group": groups, "sample": None, "unit": None, "labels": None}
    comparison = compare(samples, settings=settings, threads=True, **options)
    return Outcome(comparison, {suffix: comparison.text(suffix) for suffix in SUFFIXES})
