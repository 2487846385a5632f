import json

import numpy as np
import pytest

from explorer.cli import main
from explorer.experiments.paper import nested_accuracy
from explorer.samples import SAMPLES


def run(name, folder):
    assert main(["experiment", name, "-o", str(folder / "out.json")]) == 0
    return json.loads((folder / "out.json").read_text())


@pytest.mark.slow
def test_circles_agree_with_an_independent_exact_run(tmp_path, capsys):
    # That run, on three other seeds, had means of 0.19 to 0.21 for A and 0.001 to 0.002 for B.
    found = run("circles", tmp_path)
    assert found["A"]["low"] < 0.21 and found["A"]["high"] > 0.19
    assert found["B"]["mean"] < 0.005
    assert found["permutation_p_value"] == 1 / 10_001
    printed = next(line for line in capsys.readouterr().out.splitlines() if "integral, A" in line)
    assert json.loads(printed[printed.rindex("[") :]) == pytest.approx(
        [found["A"]["low"], found["A"]["high"]], rel=5e-3
    )


@pytest.mark.slow
def test_modes_agree_with_one_persistence_run_a_line(tmp_path):
    found, sample = run("modes", tmp_path), SAMPLES["chondrites"]
    module = sample.settings.filter(sample.settings.read(sample.path)).homology(0, "gudhi")
    (left, right), (bottom, top) = found["box"]
    coarse = module.landscape(5, found["box"], 11, (1, 1)).values.max(axis=(1, 2))
    # Each coarse node is a fine one, and a landscape changes by no more than the distance to the nearest.
    gaps = np.array(found["norms"]) - coarse
    assert gaps.min() > -1e-12 and gaps.max() <= max(right - left, top - bottom) / 20
    assert coarse[2] > 0.1


@pytest.mark.slow
def test_nested_cross_validation_finds_a_signal_and_invents_none():
    random, labels = np.random.default_rng(0), np.array([0, 1] * 30)
    features = {name: random.normal(size=(60, 100)) for name in "abc"}
    kernels = {name: values @ values.T for name, values in features.items()}
    assert np.mean(nested_accuracy(kernels, labels, 0)[0]) < 0.65
    signal = features["a"] + labels[:, None]
    accuracies, chosen = nested_accuracy({"b": kernels["b"], "signal": signal @ signal.T}, labels, 0)
    assert np.mean(accuracies) > 0.95
    assert set(chosen) == {"signal"}
