"""Union and find."""

import numpy as np

from explorer.modules.kernels import step


@step
def root_of(parents: np.ndarray, node: int) -> int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node
