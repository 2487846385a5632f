"""The greatest difference that each resampling gives at any node, without visiting most nodes."""

from collections.abc import Iterable, Iterator

import numpy as np

from explorer.progress import report

ROWS, COLUMNS = 1_000, 256


def in_blocks(contrasts: np.ndarray) -> Iterator[np.ndarray]:
    """(resamplings, units) contrasts, as blocks of one term."""
    for start in range(0, len(contrasts), ROWS):
        report("Resampling", start, len(contrasts))
        yield contrasts[None, start : start + ROWS]


def greatest_squares(blocks: Iterable[np.ndarray], matrix: np.ndarray) -> np.ndarray:
    """For blocks of (terms, resamplings, units) contrasts c, the greatest Σ (c · x)² over the columns x.

    That sum is at most |c|² |x|². So columns are taken from the longest down, until none can be greater.
    """
    lengths = np.einsum("ij,ij->j", matrix, matrix)
    order = np.argsort(-lengths)[: np.count_nonzero(lengths)]
    columns, found = matrix.T[order], []
    for block in blocks:
        reach, tops = np.einsum("tij,tij->i", block, block), np.zeros(block.shape[1])
        for start in range(0, len(order), COLUMNS):
            rows = np.flatnonzero(tops < reach * lengths[order[start]])
            if not len(rows):
                break
            products = block[:, rows] @ columns[start : start + COLUMNS].T
            tops[rows] = np.maximum(tops[rows], np.einsum("tij,tij->ij", products, products).max(axis=1))
        found.append(tops)
    return np.concatenate(found)
