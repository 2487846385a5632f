"""The samples of learning.py, with their functions. multipers' Python imports this too."""

import numpy as np
from scipy.spatial import KDTree

RESOLUTION = 21
# Fixed in advance, so that no test sample moves a grid. That of the orbits is 7 spacings of 1,000 points.
BOXES = {"MUTAG": ((0.0, 1.25), (0.0, 1.25)), "orbits": ((0.0, 0.22), (0.0, 0.22))}
RATES = (2.5, 3.5, 4.0, 4.1, 4.3)


def mutag(folder):
    """Each graph's edges, with its degrees over 4, and 5 times its heat kernel signature at time 10."""
    ends = np.loadtxt(folder / "MUTAG_A.txt", int, delimiter=",") - 1
    owner = np.loadtxt(folder / "MUTAG_graph_indicator.txt", int)
    graphs = []
    for number in np.unique(owner):
        nodes = np.flatnonzero(owner == number)
        edges = ends[(owner[ends[:, 0]] == number) & (ends[:, 0] < ends[:, 1])] - nodes[0]
        joined = np.zeros((len(nodes),) * 2)
        joined[tuple(edges.T)] = joined[tuple(edges.T[::-1])] = 1
        degrees = joined.sum(axis=1)
        rates, modes = np.linalg.eigh(np.eye(len(nodes)) - joined / np.sqrt(np.outer(degrees, degrees)))
        graphs.append((edges, (degrees / 4, 5 * modes**2 @ np.exp(-10 * rates))))
    return graphs, np.loadtxt(folder / "MUTAG_graph_labels.txt", int)


def orbits(count, length):
    """Orbits of the linked twist map from random starts, with the distance to the tenth neighbour."""
    labels = np.arange(count) % len(RATES)
    rate, (x, y) = np.array(RATES)[labels], np.random.default_rng(0).random((2, count))
    points = np.empty((count, length, 2))
    for step in range(length):
        x = (x + rate * y * (1 - y)) % 1
        y = (y + rate * x * (1 - x)) % 1
        points[:, step] = np.c_[x, y]
    return [(own, KDTree(own).query(own, 11)[0][:, -1]) for own in points], labels


def named(task, shared, count, length):
    return mutag(shared / "data" / "graphs") if task == "MUTAG" else orbits(count, length)
