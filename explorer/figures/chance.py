"""The figures of a test against chance."""

import numpy as np

from explorer.colours import ACCENT
from explorer.data import Drawing
from explorer.figures.cohort import Captioned, as_svg, captioned_heatmap, one_axes
from explorer.figures.planes import plane
from explorer.figures.style import drawing
from explorer.landscapes import limited
from explorer.statistics.envelopes import Envelope


def envelope_figures(envelope: Envelope, k: int) -> list[Captioned]:
    observed, expected, excess, differs = (
        plane(each, k) for each in (envelope.observed, envelope.expected, envelope.excess, envelope.differs)
    )
    top, reach = max(float(observed.max()), float(expected.max())), float(abs(excess).max()) or 1
    capped = plane(envelope.observed.copy(data=limited(envelope.observed)), k).values
    return [
        captioned_heatmap("Observed", observed, 0, top, capped, outline=differs.values),
        captioned_heatmap("Expected by chance", expected, 0, top),
        captioned_heatmap("Excess", excess, -reach, reach, capped, outline=differs.values),
    ]


def pattern_figures(real: Drawing, simulated: Drawing) -> list[Captioned]:
    figures = []
    for caption, points in ("The real pattern", real), ("One simulated pattern", simulated):
        with drawing():
            axes = one_axes()
            size = np.clip(3000 / len(points.x), 0.3, 10)
            axes.scatter(
                points.x, points.y, s=size, color=ACCENT, linewidth=0, rasterized=len(points.x) > 2000
            )
            axes.set(xlabel=points.labels[0], ylabel=points.labels[1])
            axes.set_aspect("equal", "datalim")
            axes.yaxis.set_inverted(real.downward)
            figures.append(Captioned(caption, as_svg(axes)))
    return figures
