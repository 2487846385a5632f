"""Permutation tests. Observations are rows; `measure` is each column's share of the box."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from explorer.errors import InputError
from explorer.progress import report
from explorer.statistics.design import Relabellings, p_values

CHUNK_VALUES = 500_000


@dataclass(frozen=True)
class Test:
    __test__ = False

    statistic: float
    p_value: float


@dataclass(frozen=True)
class Sweep:
    """`separation` is the distance at each weight, in standard deviations of its permutations."""

    separation: np.ndarray
    threshold: float
    best: int
    p_value: float


def checked_p(p: float) -> float:
    if not (isinstance(p, int | float | np.number) and p >= 1):
        raise InputError(f"p must be 1 or more, or inf, not {p!r}.")
    return float(p)


def centred(observations: np.ndarray) -> np.ndarray:
    """As a matrix, less its mean row. A column that does not vary becomes exactly zero."""
    matrix = observations.reshape(len(observations), -1)
    varies = np.ptp(matrix, axis=0) > 1e-12 * np.abs(matrix).max(initial=0)
    return (matrix - matrix.mean(axis=0)) * varies


def gram(observations: np.ndarray, measure: ArrayLike) -> np.ndarray:
    """The L2 kernel of the centred observations."""
    matrix = centred(observations) * np.sqrt(np.ravel(measure))
    return matrix @ matrix.T


def kernel_norms(kernel: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
    """‖c · λ‖₂² = c K cᵀ, whatever the size of the grid."""
    squares = np.einsum("ij,ij->i", contrasts @ kernel, contrasts)
    return np.sqrt(squares * (squares > 1e-14 * kernel.diagonal().max()))


def norms(observations: np.ndarray, measure: ArrayLike, contrasts: np.ndarray, p: float) -> np.ndarray:
    """‖c · observations‖_p for each contrast c, whose entries sum to 0."""
    if checked_p(p) == 2:
        return kernel_norms(gram(observations, measure), contrasts)
    matrix = centred(observations)
    varying = matrix.any(axis=0)
    weights = np.broadcast_to(np.ravel(measure), varying.shape)[varying]
    matrix = matrix[:, varying]
    result = np.zeros(len(contrasts))
    step = max(64, CHUNK_VALUES // max(matrix.shape[1], 1))
    for start in range(0, len(contrasts) if varying.any() else 0, step):
        report("Resampling", start, len(contrasts))
        block = contrasts[start : start + step] @ matrix
        top = np.abs(block, out=block).max(axis=1)
        if np.isfinite(p):
            block /= np.where(top > 0, top, 1)[:, None]
            top *= (block**p @ weights) ** (1 / p)
        result[start : start + step] = top
    return result


def distance_test(
    observations: np.ndarray, measure: ArrayLike, relabellings: Relabellings, p: float = 2
) -> Test:
    statistics = norms(observations, measure, relabellings.contrasts, p)
    return Test(float(statistics[0]), float(p_values(statistics, statistics[0])))


def difference_map(observations: np.ndarray, relabellings: Relabellings) -> np.ndarray:
    """A p-value at each node, adjusted for all nodes: Westfall and Young's maximum statistic."""
    maxima = norms(observations, 1, relabellings.contrasts, np.inf)
    difference = relabellings.contrasts[0] @ centred(observations)
    return p_values(maxima, np.abs(difference)).reshape(observations.shape[1:])


def separations(kernels: np.ndarray, contrasts: np.ndarray) -> np.ndarray:
    """(weights, contrasts) distances, each weight's standardised, since λ grows with the weights."""
    distances = np.array([kernel_norms(kernel, contrasts) for kernel in kernels])
    mean, spread = distances.mean(axis=1, keepdims=True), distances.std(axis=1, keepdims=True)
    return (distances - mean) / np.where(spread > 1e-9 * mean, spread, np.inf)


def weight_sweep(kernels: np.ndarray, relabellings: Relabellings, level: float = 0.95) -> Sweep:
    """Every relabelling chooses its own best weight, so the p-value pays for the choice."""
    standardised = separations(kernels, relabellings.contrasts)
    best = standardised.max(axis=0)
    return Sweep(
        standardised[:, 0],
        float(np.quantile(best, level, method="higher")),
        int(standardised[:, 0].argmax()),
        float(p_values(best, best[0])),
    )
