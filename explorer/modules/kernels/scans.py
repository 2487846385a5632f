"""The scan of a tissue for places that are rich or poor in one type, and the basins around them."""

import numpy as np

from explorer.modules.kernels import kernel
from explorer.modules.kernels.forests import root_of


@kernel
def scan(
    nearest: np.ndarray, ranks: np.ndarray, sizes: np.ndarray, counts: np.ndarray, xlogx: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Scores windows by Kulldorff's log likelihood ratio of one share inside, and another outside.

    A window is a block's `nearest` blocks, up to one of the `ranks`. Blocks have `sizes` cells, and `counts`
    of the type under each labelling. It returns each labelling's greatest score. For the first labelling, it
    also returns each window's score, negative where it is poor, and its share.
    """
    labellings, cells, chosen = counts.shape[1], sizes.sum(), counts[:, 0].sum()
    alike = xlogx[chosen] + xlogx[cells - chosen] - xlogx[cells]
    greatest, inside = np.zeros(labellings), np.zeros(labellings, np.int32)
    scores, shares = np.zeros((len(nearest), len(ranks))), np.zeros((len(nearest), len(ranks)))
    for block in range(len(nearest)):
        inside[:] = 0
        size = taken = 0
        for window, rank in enumerate(ranks):
            for other in nearest[block, taken:rank]:
                size += sizes[other]
                for labelling in range(labellings):
                    inside[labelling] += counts[other, labelling]
            taken, fixed = rank, alike + xlogx[size] + xlogx[cells - size]
            for labelling in range(labellings):
                count = inside[labelling]
                within = xlogx[count] + xlogx[size - count]
                score = within + xlogx[chosen - count] + xlogx[cells - size - chosen + count] - fixed
                greatest[labelling] = max(greatest[labelling], score)
                if labelling == 0:
                    scores[block, window] = score if count * cells > chosen * size else -score
            shares[block, window] = inside[0] / size
    return greatest, scores, shares


@kernel
def basins(
    indptr: np.ndarray,
    indices: np.ndarray,
    heights: np.ndarray,
    deviates: np.ndarray,
    is_significant: np.ndarray,
    least_dip: float,
) -> np.ndarray:
    """For each node of a graph with a positive height, the peak of its basin; and −1 for the others.

    This is persistence in degree 0 of the heights, from the top down. Where two basins meet, the lower stays
    apart if it has a significant node, and its bar is long: over half its height, or `least_dip` in deviates.
    """
    peaks, stands = np.full(len(heights), -1), is_significant.copy()
    for node in np.argsort(-heights, kind="mergesort"):
        if heights[node] <= 0:
            break
        neighbours, uphill = indices[indptr[node] : indptr[node + 1]], node
        for other in neighbours:
            if peaks[other] >= 0 and (uphill == node or heights[other] > heights[uphill]):
                uphill = other
        peaks[node] = node if uphill == node else root_of(peaks, uphill)
        stands[peaks[node]] |= stands[node]
        for other in neighbours:
            if peaks[other] < 0:
                continue
            high, low = root_of(peaks, node), root_of(peaks, other)
            if heights[low] > heights[high]:
                high, low = low, high
            is_long = 2 * heights[node] < heights[low] or deviates[low] - deviates[node] > least_dip
            if not (stands[low] and is_long):
                peaks[low] = high
                stands[high] |= stands[low]
    for node in range(len(peaks)):
        if peaks[node] >= 0:
            peaks[node] = root_of(peaks, node)
    return peaks
