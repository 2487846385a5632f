"""What was compared: the input, where its labels came from, and who is paired with whom."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from explorer.errors import InputError, LimitError
from explorer.formats.source import listed
from explorer.statistics.design import Design
from explorer.statistics.members import Member

MOST_GROUPS = 12


@dataclass(frozen=True)
class Study:
    """`inputs` and `labels` are names, never paths.

    `columns` has the column of each of "sample", "group" and "unit" that one gave, and `otherwise` says in
    words where the rest came from. `paired` is the user's word on units that are in several groups.
    """

    inputs: tuple[str, ...] = ()
    labels: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    otherwise: Mapping[str, str] = field(default_factory=dict)
    default_unit: bool = False
    paired: bool | None = None

    def origin(self, role: str) -> str:
        return f"by column {self.columns[role]}" if role in self.columns else self.otherwise.get(role, "")

    def units(self, members: Sequence[Member]) -> list[int]:
        """Each sample's unit, as a number."""
        numbers: dict[object, int] = {}
        return [
            numbers.setdefault(
                place if member.unit is None else (member.unit, self.paired is False and member.group),
                len(numbers),
            )
            for place, member in enumerate(members)
        ]

    def design(self, members: Sequence[Member], among: Sequence[str] | None = None) -> Design:
        return Design([member.group for member in members], self.units(members), among)

    def described(self, members: Sequence[Member]) -> dict[str, Any]:
        design = self.design(members)
        paired = sum(groups > 1 for groups in Counter(design.unit.tolist()).values())
        return {
            "inputs": list(self.inputs),
            "labels": self.labels,
            **{f"{role}_column": self.columns.get(role) for role in ("sample", "group", "unit")},
            "samples": len(members),
            "units": int(design.unit.max()) + 1,
            "paired": paired > 0,
            "paired_units": paired,
        }

    def checked_design(self, members: Sequence[Member]) -> Design:
        design = self.design(members)
        if len(design.names) < 2:
            raise InputError(
                f"A comparison needs two or more groups, but the samples are all in {listed(design.names)}."
            )
        if len(design.names) > MOST_GROUPS:
            raise LimitError(
                f"There are {len(design.names):,} groups ({listed(design.names, 4)}), over the limit of "
                f"{MOST_GROUPS}. Check that the group column names conditions, not samples, or keep some "
                "with --where."
            )
        if design.sizes.max() == 1 and self.default_unit and len(design) < len(members):
            raise InputError(
                f"Each group has one {self.columns['unit']}, so there is nothing to test: its samples are "
                "not independent. Name another column with --unit; or, if they are independent, give "
                "--unit none."
            )
        if design.sizes.max() == 1:
            raise InputError(
                "Each group has one observation, so there is nothing to test. Name the column that divides "
                "the groups into samples with --sample, and check that --unit differs within a group."
            )
        if self.paired and design.unit.max() + 1 == len(design):
            raise InputError(
                "No unit is in two groups, so nothing can be paired. Name the column that the pairs share "
                "with --unit, or drop --paired."
            )
        return design
