"""The dashboard's view for comparing groups of samples."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from explorer.dashboard.cohort.view import CohortView

__all__ = ["CohortView"]


def __getattr__(name: str) -> Any:
    """Worker processes import `jobs`, and should not wait for Panel and HoloViews."""
    if name != "CohortView":
        raise AttributeError(name)
    from explorer.dashboard.cohort.view import CohortView

    return CohortView
