"""What a comparison can be told, declared once for Python, the command line and the dashboard."""

from typing import Any

import param

from explorer.landscapes.grid import checked_box
from explorer.settings import Compound, Sides, assign, settings_of


class CountOrAll(Compound):
    expected = "true, false or a whole number"

    def parse(self, text: str) -> bool | int:
        return text.lower() == "true" if text.lower() in ("true", "false") else int(text)


class Labelling(param.Parameterized):
    sample: Any = param.String(
        None,
        label="Sample column",
        doc="The column that names each row's sample. By default a file is a sample.",
    )
    group: Any = param.String(
        None,
        label="Group column",
        doc="The column that names each sample's group. By default it is the file's folder.",
    )
    unit: Any = param.String(
        None,
        label="Unit column",
        doc="The column that names the independent unit, whose samples are averaged. By default, one that "
        "names patients, donors, mice, cases or participants; none makes each sample its own.",
    )
    paired: Any = param.Boolean(
        None,
        label="Pairing",
        doc="Whether units of one name in different groups are the same. By default they are.",
    )


class Gathering(param.Parameterized):
    equal_counts: Any = CountOrAll(
        False,
        label="Subsample to equal counts",
        doc="Cut the samples to one area, and draw as many points from each; by default as many as all have.",
    )
    skip_failed: Any = param.Boolean(
        False,
        label="Go on without samples that fail",
        doc="Leave out samples that fail; the result names them.",
    )
    sweep: Any = param.Boolean(
        None, label="Weight sweep", doc="Try seven weights. By default it is done unless gudhi is used."
    )


class Testing(param.Parameterized):
    p: Any = param.Number(
        2,
        bounds=(1, None),
        label="Norm",
        doc="The p of the distance between landscapes; inf takes the largest gap.",
    )
    level: Any = param.Number(
        0.95,
        bounds=(0.5, 1),
        inclusive_bounds=(True, False),
        label="Confidence",
        doc="How often the intervals, bands and outlines should be right.",
    )
    permutations: Any = param.Integer(
        10_000,
        bounds=(1, None),
        label="Permutations",
        doc="How many times the labels are shuffled; more allow a smaller p.",
    )
    seed: Any = param.Integer(
        0,
        bounds=(0, None),
        label="Seed",
        doc="The same seed gives the same shuffles, bands, folds and subsamples.",
    )
    region: Any = Sides(
        label="Region",
        doc="Where to integrate, chosen in advance, such as 2:6,0:1.5. By default it is the box.",
    )
    region_k: Any = param.Integer(1, bounds=(1, None), label="k", doc="Which landscape to integrate.")

    @property
    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in settings_of(Testing)}


def testing(**given: Any) -> Testing:
    assign(options := Testing(), given)
    if options.region is not None:
        checked_box(options.region)
    return options


CHOICES = settings_of(Labelling) | settings_of(Gathering) | settings_of(Testing)
