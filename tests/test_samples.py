import numpy as np
import pandas as pd
import pytest

from explorer.cli import main
from explorer.resources import SAMPLE_DATA
from explorer.samples import SAMPLES


def module(sample, path):
    return sample.settings.module(sample.settings.filter(sample.settings.read(path)))


@pytest.mark.parametrize("sample", SAMPLES.values(), ids=SAMPLES)
def test_each_sample_has_something_to_see_and_is_credited(sample):
    for path in filter(None, [sample.path, sample.other]):
        assert sample.settings.landscape(module(sample, path)).sel(k=2).any()
        assert path.name in (SAMPLE_DATA / "README.md").read_text(encoding="utf-8")


def test_example_3_differs_only_under_weights():
    sample = SAMPLES["example3"]
    m, n = module(sample, sample.path), module(sample, sample.other)
    np.testing.assert_allclose(sample.settings.landscape(m), sample.settings.landscape(n), atol=1e-12)
    at = [each.landscape(1, [(5, 6), (1.5, 2)], 2, (0.1, 1)).values[0, 0, 0] for each in (m, n)]
    assert at == pytest.approx([0.5, 0.1])


SAVES = {
    "German": lambda table: table.to_csv(index=False, sep=";", decimal=","),
    "tabs and decimal commas": lambda table: table.to_csv(index=False, sep="\t", decimal=","),
    "all quoted": lambda table: table.to_csv(index=False, decimal=",", quoting=1),
    "capitals": lambda table: table.rename(columns=str.upper).to_csv(index=False),
    "title and empty rows": lambda table: (
        "Report of 2024\n\n" + table.to_csv(index=False).replace("\n", "\r\n\r\n")
    ),
    "index and old line ends": lambda table: table.to_csv(lineterminator="\r"),
}


@pytest.mark.parametrize(
    ("key", "options"),
    [
        ("nuclei", ["--function", "DAB"]),
        ("airports", ["--where", "state=TX"]),
        ("penguins", ["--coordinates", "bill_length_mm,bill_depth_mm"]),
        ("circles", ["--function", "colour B"]),
        ("two-markers", ["--function", "marker 1"]),
        ("chondrites", ["--coordinates", "silica", "--degree", "0"]),
    ],
)
def test_samples_saved_again_give_the_same_landscapes(tmp_path, key, options):
    def computed(path):
        assert (
            main(["compute", str(path), "-o", str(tmp_path / "out.npz"), "--resolution", "21", *options]) == 0
        )
        with np.load(tmp_path / "out.npz") as saved:
            return saved["landscape"]

    clean, table = computed(SAMPLES[key].path), pd.read_csv(SAMPLES[key].path, float_precision="round_trip")
    assert clean.any()
    for way, save in SAVES.items():
        (tmp_path / "again.csv").write_bytes(save(table).encode())
        np.testing.assert_array_equal(computed(tmp_path / "again.csv"), clean, way)
    table.to_excel(tmp_path / "again.xlsx", startrow=2, startcol=1, index=False)
    np.testing.assert_array_equal(computed(tmp_path / "again.xlsx"), clean)
