import numpy as np
import pytest

import explorer
from explorer.errors import InputError
from explorer.formats import describe

MATRIX = [[0, 1, 2.5], [1, 0, 3], [2.5, 3, 0]]


@pytest.mark.parametrize(
    "text",
    [
        "0,1,2.5\n1,0,3\n2.5,3,0\n",
        "0;1;2,5\n1;0;3\n2,5;3;0\n",
        "a,b,c\n0,1,2.5\n1,0,3\n2.5,3,0\n",
        ",a,b,c\na,0,1,2.5\nb,1,0,3\nc,2.5,3,0\n",
        "c,a,b,\n2.5,0,1,a\n3,1,0,b\n0,2.5,3,c\n",
        '"a" "b" "c"\n"a" 0 1 2.5\n"b" 1 0 3\n"c" 2.5 3 0\n',
        ",0,1,2\n0,0,1,2.5\n1,1,0,3\n2,2.5,3,0\n",
    ],
)
def test_a_matrix_is_recognised_and_the_choice_is_shown(file, text):
    matrix = explorer.read(file(text))
    assert matrix.distances.tolist() == MATRIX
    assert "datatype='points'" in matrix.notes[-1]
    assert describe(file(text)).datatypes == ("points", "metric")


def test_the_choice_can_be_changed_either_way(file):
    assert explorer.read(file("0,1,2.5\n1,0,3\n2.5,3,0\n"), datatype="points").points.tolist() == MATRIX
    assert "datatype='metric'" in explorer.read(file("1,2,3\n4,5,6\n7,8,9\n")).notes[0]


@pytest.mark.parametrize("text", ["1 2.5\n3\n", "1,2.5\n3\n", "1 2.5 3\n"])
def test_the_rows_above_the_diagonal(file, text):
    assert explorer.read(file(text), datatype="metric").distances.tolist() == MATRIX


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("0,1,2\n1,0,3\n2,4,0\n", "symmetric, but row 2, column 3 is 3 and row 3, column 2 is 4"),
        ("0,1,2\n1,0,nan\n2,nan,0\n", "row 2, column 3 is nan"),
        ("0,-1,2\n-1,0,3\n2,3,0\n", "row 1, column 2 is -1"),
        ("0,1,2,3,4\n1,0,5,6,7\n2,5,0,8,9\n3,6,8,0,1\n", "4 rows and 5 columns"),
    ],
)
def test_a_faulty_matrix_is_refused_with_the_entry(file, text, message):
    with pytest.raises(InputError, match=message):
        explorer.read(file(text))


def test_pairs_at_inf_are_never_joined(file):
    square = explorer.read(file("0,1,inf,1\n1,0,1,Inf\ninf,1,0,1\n1,Inf,1,0\n"))
    assert explorer.function_rips(square, np.zeros(4)).homology(1).barcode_along((0, 0)).tolist() == [
        [1, np.inf]
    ]
