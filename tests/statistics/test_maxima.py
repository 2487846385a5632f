import numpy as np
import pytest

from explorer.statistics.maxima import greatest_squares, in_blocks
from explorer.statistics.regression import Regression


@pytest.mark.parametrize(("terms", "units"), [(1, 3), (1, 40), (3, 12)])
def test_skipping_short_columns_changes_no_maximum(terms, units):
    random = np.random.default_rng(units)
    matrix = random.normal(size=(units, 3000)) * random.random(3000) ** 3 * (random.random(3000) < 0.8)
    contrasts = random.normal(size=(terms, 300, units))
    blocks = np.array_split(contrasts, 4, axis=1)
    expected = ((contrasts @ matrix) ** 2).sum(axis=0).max(axis=1)
    np.testing.assert_allclose(greatest_squares(blocks, matrix), expected)


def test_a_short_column_wins_where_the_long_ones_are_orthogonal_to_the_contrast():
    matrix = np.c_[np.tile([[9.0], [9.0]], 1000), [1.0, -1.0]]
    assert greatest_squares(in_blocks(np.array([[1.0, -1.0], [1.0, 1.0]])), matrix).tolist() == [4, 324]


@pytest.mark.parametrize("columns", [0, 5])
def test_nothing_that_varies_gives_zero(columns):
    assert greatest_squares(in_blocks(np.ones((2, 3))), np.zeros((3, columns))).tolist() == [0, 0]


def test_each_permutations_statistic_is_that_of_a_fit_with_errors_by_unit():
    random = np.random.default_rng(0)
    x, z, values = random.normal(size=(14, 2)), random.normal(size=(14, 2)), random.normal(size=(14, 6))
    pairs, units = np.array([[0, 5], [2, 3], [7, 13]]), np.arange(14)
    units[pairs[:, 1]] = pairs[:, 0]
    model = Regression(x, z, 9, 0, pairs)

    def less(fitted, given):
        return given - fitted @ np.linalg.lstsq(fitted, given)[0]

    nuisance = np.c_[np.ones(14), z]
    tested, left = np.linalg.qr(less(nuisance, x))[0], less(nuisance, values)
    design = np.c_[nuisance, tested]
    scaled = tested / np.sqrt(1 - np.diag(design @ np.linalg.pinv(design)))[:, None]
    expected = []
    for order in model._orders:
        scores = scaled[order][:, :, None] * less(design[order], left)[:, None, :]
        variance = sum((scores[units == unit].sum(axis=0) ** 2).sum() for unit in set(units))
        expected.append(np.sqrt(((tested[order].T @ left) ** 2).sum() / variance))
    np.testing.assert_allclose(model.ratios(values @ values.T), expected)
