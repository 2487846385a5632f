"""A collection whose samples are in groups."""

from collections.abc import Sequence
from dataclasses import dataclass

from explorer.collections.collection import Collection
from explorer.statistics.design import Design
from explorer.statistics.sampling import Sampling


@dataclass(frozen=True)
class Cohort(Collection):
    sampling: Sampling

    @property
    def has_units(self) -> bool:
        return any(member.unit is not None for member in self.members)

    def design(self, among: Sequence[str] | None = None) -> Design:
        return self.sampling.design(self.members, among)
