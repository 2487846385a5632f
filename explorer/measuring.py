"""The matching distance and the gradient, as results that have figures."""

from dataclasses import dataclass, field
from functools import partial, wraps
from typing import Any

import numpy as np

from explorer.colours import INK, SECOND
from explorer.figures.illustration import Illustrated, Illustration
from explorer.figures.panels import FigurePanel
from explorer.filtrations import Filtration, gradients
from explorer.modules import Module, matching
from explorer.words import numbers_text


class MatchingDistance(matching.MatchingDistance, Illustrated):
    __doc__ = matching.MatchingDistance.__doc__
    barcodes: list[np.ndarray]

    def __reduce__(self) -> tuple[Any, ...]:
        return *super().__reduce__(), vars(self)

    def illustration(self) -> Illustration:
        from explorer.figures.barcodes import Bars, draw_barcodes, shown_words, stretch_of

        groups = [Bars(*each) for each in zip(self.barcodes, (INK, SECOND), ("first", "second"), strict=True)]
        side = stretch_of(*self.barcodes)
        caption = (
            "The two modules' barcodes on the line where they differ most. It runs through "
            f"{numbers_text(self.point)}, with weights {numbers_text(self.weights)}."
        )
        draw = partial(draw_barcodes, groups=groups, side=side, label="t, along the line")
        opening = f"The matching distance is {self.words(4)}."
        return Illustration(
            opening,
            [FigurePanel("barcode", "Barcodes", f"{caption} {shown_words(groups, side)}".strip(), draw)],
        )


@wraps(matching.matching_distance)
def matching_distance(m: Module, n: Module, *args: Any, **options: Any) -> MatchingDistance:
    found = matching.matching_distance(m, n, *args, **options)
    result = MatchingDistance(found.distance, found.error, found.point, found.weights, found.lines)
    result.barcodes = [module.barcode_along(found.point, found.weights) for module in (m, n)]
    return result


@dataclass(frozen=True)
class Gradient(gradients.Gradient, Illustrated):
    __doc__ = gradients.Gradient.__doc__
    filtration: Any = field(default=None, repr=False)

    def illustration(self) -> Illustration:
        from explorer.figures.data import Look, draw_data
        from explorer.figures.landscapes import data_panel
        from explorer.figures.picture import data_title, picture_of

        picture, pull = picture_of(self.filtration), self.influence
        assert picture
        draw = partial(
            draw_data,
            picture=picture,
            feature={"present": pull > 0},
            shown_as=Look({"name": "pull", "values": pull}),
        )
        caption = "Each point's pull, which is the length of its part of the gradient. Grey points have none."
        panels = [
            data_panel(picture),
            FigurePanel("pull", data_title(picture, name="Pull on the value"), caption, draw),
        ]
        return Illustration(
            f"The value is {self.value:.4g}, and {np.count_nonzero(pull):,} of {len(pull):,} points move it.",
            panels,
        )


@wraps(gradients.gradient)
def gradient(filtration: Filtration, *args: Any, **options: Any) -> Gradient:
    return Gradient(**vars(gradients.gradient(filtration, *args, **options)), filtration=filtration)
