"""The homology class of a walk in a graph, as the XOR of one word for each of its edges."""

import numpy as np

from explorer.modules.kernels import kernel


@kernel
def accumulate(indptr: np.ndarray, indices: np.ndarray, owners: np.ndarray, words: np.ndarray) -> None:
    """Changes each owner's word, in turn, so that its column, which holds it, sums to what the word was."""
    for j in range(len(owners)):
        total = 0
        for i in range(indptr[j], indptr[j + 1]):
            total ^= words[indices[i]]
        words[owners[j]] = total
