"""How much of the true peak the default grid finds. performance.py runs it.

A sample's own box and weights are left out, since the default ones are what is measured.
"""

from explorer.recipe import Settings
from explorer.samples import SAMPLES

FINER = 8

FILES = {
    "immune/hypoxic_region.csv": [{}, {"where": {"Celltype": "CD8"}}, {"degree": 0}],
    "immune/cd68_region_17.txt": [{}, {"function": "gaussian"}],
    "vendors/inform.txt": [{}],
    "rivet/circle_300pts_density.txt": [{}],
    "rivet/circle_300pts_nofunction.csv": [{}],
    "rivet/senate104_RIVET_Codensity20thPercentile.txt": [{}],
}


def share_of_peak(path, settings):
    """The default grid's peak, over that of finer grids on the default box and on the whole box."""
    module = settings.module(settings.filter(settings.read(path)))
    # In H0 the first landscape is the cluster that lasts, which has no peak.
    k = 1 + (module.degree == 0)
    landscape = module.landscape(k, weights="fit")
    resolution = (max(landscape.shape[1:]) - 1) * (FINER if module.parameters == 2 else 3) + 1
    finer = max(
        float(module.landscape(k, box, resolution, landscape.attrs["weights"])[-1].max())
        for box in (landscape.attrs["box"], module.whole_box())
    )
    return float(landscape[-1].max()) / finer


def shares(data):
    for sample in SAMPLES.values():
        yield sample.title, share_of_peak(sample.path, sample.settings.replace(box=None, weights="fit"))
    for name, variants in FILES.items():
        for given in variants:
            words = "".join(f", {key} {value}" for key, value in given.get("where", given).items())
            yield f"`{name}`{words}", share_of_peak(data / name, Settings(**given))
