"""The random data of the paper's experiments."""

import numpy as np

from explorer.data import DistanceMatrix, PointCloud

SINES: dict[int, tuple[np.ufunc, np.ufunc]] = {
    -1: (np.sinh, np.arcsinh),
    0: (np.positive, np.positive),
    1: (np.sin, np.arcsin),
}
CURVATURES = {"hyperbolic": -1, "flat": 0, "spherical": 1}


def circles(colouring: str, random: np.random.Generator, points: int = 50, noise: float = 0.3) -> PointCloud:
    """Circles of radius 3 and 1, `points` on each. Colouring A gives the large one the lower colour."""
    angles = random.uniform(0, 2 * np.pi, 2 * points)
    positions = np.repeat([3, 1], points)[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    colour = np.repeat({"A": [0.5, 1.5], "B": [1.5, 0.5]}[colouring], points)
    return PointCloud(
        positions + random.normal(0, noise, positions.shape),
        {"colour": colour + random.normal(0, noise, len(colour))},
    )


def disc(curvature: int, random: np.random.Generator, points: int = 100) -> DistanceMatrix:
    """Points uniform by area in a disc of radius 1 and curvature −1, 0 or 1, as distances alone."""
    # With s = sinh, the identity or sin, a disc of radius r has area 4π s(r/2)², and the law of
    # haversines is s(d/2)² = s((r − r′)/2)² + s(r) s(r′) sin²((θ − θ′)/2).
    s, inverse = SINES[curvature]
    radius = 2 * inverse(np.sqrt(random.random(points)) * s(0.5))
    angle = random.uniform(0, 2 * np.pi, points)
    across = np.outer(s(radius), s(radius)) * np.sin(np.subtract.outer(angle, angle) / 2) ** 2
    return DistanceMatrix(2 * inverse(np.sqrt(s(np.subtract.outer(radius, radius) / 2) ** 2 + across)))


def circles_cohort(seed: int = 0, points: int = 50, noise: float = 0.3) -> tuple[list[PointCloud], list[str]]:
    random, groups = np.random.default_rng(seed), ["A"] * 30 + ["B"] * 30
    return [circles(group, random, points, noise) for group in groups], groups


def discs_cohort(seed: int = 0, each: int = 100) -> tuple[list[DistanceMatrix], list[str]]:
    random, groups = np.random.default_rng(seed), [name for name in CURVATURES for _ in range(each)]
    return [disc(CURVATURES[group], random) for group in groups], groups
