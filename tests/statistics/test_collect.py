import numpy as np
import pytest
from dashboard import tissue

import explorer


def test_a_collection_needs_no_groups():
    tiles = {"rings": tissue.CD8, "all": tissue.CELLS}
    found = explorer.collect(tiles, function="stain", box=tissue.BOX, resolution=5)
    assert found.table.to_dict("list") == {"name": ["rings", "all"], "count": [28, 42]}
    expected = [tissue.landscape((1, 1 / 3), cells=cells)((1, 6)) for cells in tiles.values()]
    assert np.any(expected) and found.landscapes[:, 0, 1, 2].values == pytest.approx(expected)
