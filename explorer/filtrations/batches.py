"""The modules of many filtrations that are each used once, such as simulated patterns or a slide's tiles."""

from collections.abc import Sequence

from explorer.filtrations.filtration import Filtration
from explorer.filtrations.function_rips import stack
from explorer.modules import Module, cache


def modules_of(
    filtrations: Sequence[Filtration], degrees: Sequence[int], backend: str = "auto"
) -> list[list[Module]]:
    """For each filtration, its module in each degree. They are not cached."""
    stack(filtrations)
    with cache.unkept():
        # H1's edges present H0 too.
        found = {
            degree: [each.homology(degree, backend) for each in filtrations]
            for degree in sorted(degrees)[::-1]
        }
    return [list(own) for own in zip(*(found[degree] for degree in degrees), strict=True)]
