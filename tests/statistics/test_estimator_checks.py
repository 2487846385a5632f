"""scikit-learn's checks. They pass tables of numbers, so each row is taken as points on a line."""

import numpy as np
import pytest
from scipy.sparse import issparse
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import parametrize_with_checks

from explorer import LandscapeTransformer

NO_COLUMNS = "Samples have any number of points, so there is no count of features to keep or to compare."
OWN_WORDS = "It is refused with an InputError, which names the sample in our words and not scikit-learn's."
DECLARED = {
    "check_n_features_in": NO_COLUMNS,
    "check_n_features_in_after_fitting": NO_COLUMNS,
    "check_transformer_general": NO_COLUMNS,
    "check_estimators_empty_data_messages": "A sample with no points is valid, and has landscapes of 0.",
    "check_complex_data": OWN_WORDS,
    "check_dtype_object": OWN_WORDS,
    "check_fit2d_predict1d": OWN_WORDS,
    "check_do_not_raise_errors_in_init_or_set_params": "It takes **settings for the name of a setting.",
}


def samples(table):
    if issparse(table):
        return table
    table = np.asarray(table)
    return table[:, :, None] if table.ndim == 2 else table


class OnRows(LandscapeTransformer):
    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.two_d_array = True
        return tags

    def fit(self, X, y=None):
        return super().fit(samples(X), y)

    def transform(self, X):
        return super().transform(samples(X))


@parametrize_with_checks(
    [OnRows(degree=0, k=2, box=((0, 2), (0, 2)), resolution=3)], expected_failed_checks=lambda _: DECLARED
)
def test_check(estimator, check):
    check(estimator)


def test_it_says_that_it_takes_no_table():
    assert not get_tags(LandscapeTransformer()).input_tags.two_d_array


@pytest.mark.parametrize("bad", [np.ones(5), [np.ones((5, 2), complex)], [[[{}, 1], [2, 3], [4, 5]]], []])
def test_what_is_refused_in_our_words_is_a_value_error(bad):
    with pytest.raises(ValueError, match=r"[Ss]ample"):
        LandscapeTransformer().fit(bad)


def test_values_of_any_setting_wait_for_fit():
    transformer = LandscapeTransformer(degree="many", bandwidth=-1).set_params(power=[1], k=None)
    assert (transformer.bandwidth, transformer.power, transformer.reverse) == (-1, [1], None)
    with pytest.raises(ValueError, match=r"degree|k"):
        transformer.fit([np.eye(3)])
