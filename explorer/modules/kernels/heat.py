"""The diagonal of a Chebyshev series in a sparse symmetric matrix, for 64 nodes at a time.

With tₖ = Tₖ(A)e for a unit vector e, the diagonal of T₂ₖ is 2 tₖ·tₖ − 1, and that of T₂ₖ₋₁ is 2 tₖ·tₖ₋₁ −
t₁·t₀. So each product gives two terms. And tₖ is zero beyond k edges from the node, so only those rows are
visited.
"""

import numpy as np

from explorer.modules.kernels import kernel
from explorer.modules.kernels.lanes import load, store, zeros


@kernel
def diagonal(
    indptr: np.ndarray, indices: np.ndarray, entries: np.ndarray, nodes: np.ndarray, coefficients: np.ndarray
) -> np.ndarray:
    """At up to 64 `nodes`. The matrix has zeros on its own diagonal, and there is an odd number of terms."""
    steps, size = len(coefficients) // 2, len(indptr) - 1
    # The nodes in reach, by distance; `within[k]` of them are no more than k edges away.
    place, reached, within = (
        np.full(size, -1, np.int32),
        np.empty(size, np.int32),
        np.empty(steps + 1, np.int64),
    )
    for i, node in enumerate(nodes):
        place[node], reached[i] = i, node
    within[0] = count = len(nodes)
    for k in range(steps):
        for node in reached[within[k - 1] if k else 0 : within[k]]:
            for other in indices[indptr[node] : indptr[node + 1]]:
                if place[other] < 0:
                    place[other], reached[count], count = count, other, count + 1
        within[k + 1] = count

    # The last row stays zero, for the nodes that are out of reach.
    terms, sums = zeros(2, count + 1, np.float64), zeros(1, 1, np.float64)
    for i in range(len(nodes)):
        terms[0, i, i] = 1
    total = zero = load(sums, 0, 0)
    for k in range(1, steps + 1):
        squares = products = zero
        for i in range(within[k]):
            product = zero
            for entry in range(np.uint64(indptr[reached[i]]), np.uint64(indptr[reached[i] + 1])):
                other = place[np.uint64(indices[entry])]
                product = product + entries[entry] * load(terms, ~k & 1, other if other >= 0 else count)
            term = min(k, 2) * product - load(terms, k & 1, i)
            store(terms, k & 1, i, term)
            squares, products = squares + term * term, products + term * load(terms, ~k & 1, i)
        total = total + coefficients[2 * k - 1] * 2 * products + coefficients[2 * k] * (2 * squares - 1)
    store(sums, 0, 0, total + coefficients[0])
    return sums[0, 0, : len(nodes)]
