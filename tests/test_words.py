import pickle

import pytest

from explorer import InputError
from explorer.dashboard.vocabulary import as_control
from explorer.words import as_argument, as_flag, say, worded


@pytest.mark.parametrize(
    ("vocabulary", "expected"),
    [
        (as_argument, "In <unit> [k] {}: give unit='none' or `where`; lower max_scale."),
        (as_flag, "In <unit> [k] {}: give --unit none or --where; lower max_scale."),
        (
            as_control,
            "In <unit> [k] {}: give “Each sample” under Unit column or “Row filter”; lower Max scale.",
        ),
    ],
)
def test_each_front_end_words_a_remedy_and_leaves_users_text_alone(vocabulary, expected):
    error = InputError("In " + say("{}: give <unit=none> or <where>; lower [max_scale].", "<unit> [k] {}"))
    assert worded(pickle.loads(pickle.dumps(error)).words, vocabulary) == expected
