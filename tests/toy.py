"""A filtration that the package knows nothing of."""

import numpy as np
import param

import explorer


class Slope(explorer.Declaration):
    key, label, data = "slope", "slope", (explorer.PointCloud,)

    angle = param.Number(0.0, bounds=(0, 360), label="Angle", doc="The way uphill, in degrees.")

    def build(self, data):
        uphill = np.cos(np.radians(self.angle)), np.sin(np.radians(self.angle))
        return explorer.function_rips(data, data.points[:, :2] @ uphill)
