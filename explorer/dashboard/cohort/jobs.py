"""The heavy work of the view, as a function that a worker process can be given."""

from pathlib import Path
from typing import Any

from explorer.settings import Settings
from explorer.statistics import Comparison, compare
from explorer.statistics.synthetic import discs_cohort


def run_comparison(paths: list[Path] | None, settings: Settings, options: dict[str, Any]) -> Comparison:
    """With no paths, the paper's discs. Samples run on threads, which end with a cancelled worker."""
    samples: Any = paths
    if paths is None:
        samples, groups = discs_cohort(options["seed"])
        options = options | {"group": groups, "sample": None, "unit": None, "paired": None, "labels": None}
    comparison = compare(samples, settings=settings, threads=True, **options)
    _ = comparison.interleaving_lower_bounds  # computed here, and not on the server's event loop
    return comparison
