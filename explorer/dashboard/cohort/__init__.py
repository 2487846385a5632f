"""The dashboard's view for comparing groups of samples."""

from explorer.dashboard.cohort.view import CohortView

__all__ = ["CohortView"]
