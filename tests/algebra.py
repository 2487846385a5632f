"""Homology over Z/2 by plain linear algebra, with vectors as the bits of Python's integers."""

from itertools import combinations

import numpy as np


def rank(vectors):
    basis = {}
    for vector in vectors:
        while vector and vector.bit_length() in basis:
            vector ^= basis[vector.bit_length()]
        if vector:
            basis[vector.bit_length()] = vector
    return len(basis)


def in_span(vector, vectors):
    return rank([*vectors, vector]) == rank(vectors)


class Homology:
    """H in one degree of (vertices, grades) pairs in which every face is listed."""

    def __init__(self, simplices, degree):
        self.grades = {tuple(sorted(vertices)): np.atleast_2d(grades) for vertices, grades in simplices}
        self.bit = {simplex: 1 << i for i, simplex in enumerate(self.grades)}
        self.degree = degree

    def boundary(self, simplex):
        return sum(self.bit[face] for face in combinations(simplex, len(simplex) - 1) if face)

    def present(self, dimension, point):
        return [
            s
            for s, grades in self.grades.items()
            if len(s) == dimension + 1 and (grades <= point).all(axis=1).any()
        ]

    def boundaries(self, point):
        return [self.boundary(simplex) for simplex in self.present(self.degree + 1, point)]

    def cycles(self, point):
        reduced, cycles = {}, []
        for simplex in self.present(self.degree, point):
            image, chain = self.boundary(simplex), self.bit[simplex]
            while image and image.bit_length() in reduced:
                other_image, other_chain = reduced[image.bit_length()]
                image, chain = image ^ other_image, chain ^ other_chain
            if image:
                reduced[image.bit_length()] = image, chain
            else:
                cycles.append(chain)
        return cycles

    def rank(self, a, b):
        return rank(self.cycles(a) + self.boundaries(b)) - rank(self.boundaries(b))

    def betti(self, point, step=0.5):
        """β₀, β₁, β₂ at a grade: the homology of M(x − e₁ − e₂) → M(x − e₁) ⊕ M(x − e₂) → M(x)."""
        x = np.array(point, float)
        left, down, corner = x - (step, 0), x - (0, step), x - step
        here, beside, below, before = (self.rank(grade, grade) for grade in (x, left, down, corner))
        into = rank(self.cycles(left) + self.cycles(down) + self.boundaries(x)) - rank(self.boundaries(x))
        shift = len(self.bit)
        zeros = self.boundaries(left) + [vector << shift for vector in self.boundaries(down)]
        out = rank([cycle | cycle << shift for cycle in self.cycles(corner)] + zeros) - rank(zeros)
        return here - into, beside + below - into - out, before - out


def rips_simplices(distances, values, dimension):
    return [
        (simplex, (distances[np.ix_(simplex, simplex)].max(), values[list(simplex)].max()))
        for size in range(1, dimension + 2)
        for simplex in combinations(range(len(values)), size)
    ]
