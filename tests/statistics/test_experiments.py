import json

import numpy as np

from explorer.cli import main
from explorer.experiments.paper import nested_accuracy


def run(name, folder):
    assert main(["experiment", name, "-o", str(folder / "out.json")]) == 0
    return json.loads((folder / "out.json").read_text())


def test_circles_agree_with_an_independent_exact_run(tmp_path, capsys):
    # That run, on three other seeds, had means of 0.19 to 0.21 for A and 0.001 to 0.002 for B.
    found = run("circles", tmp_path)
    assert found["A"]["low"] < 0.21 and found["A"]["high"] > 0.19
    assert found["B"]["mean"] < 0.005
    assert found["permutation_p_value"] == 1 / 10_001
    assert "[0.400, 0.474]" in capsys.readouterr().out


def test_modes_fall_with_k_and_state_their_box_and_mesh(tmp_path, capsys):
    norms = run("modes", tmp_path)["norms"]
    assert norms == sorted(norms, reverse=True)
    assert 0 < norms[2] < 0.283
    assert "mesh" in capsys.readouterr().out


def test_nested_cross_validation_finds_a_signal_and_invents_none():
    random, labels = np.random.default_rng(0), np.array([0, 1] * 30)
    features = {name: random.normal(size=(60, 100)) for name in "abc"}
    kernels = {name: values @ values.T for name, values in features.items()}
    assert np.mean(nested_accuracy(kernels, labels, 0)[0]) < 0.65
    signal = features["a"] + labels[:, None]
    accuracies, chosen = nested_accuracy({"b": kernels["b"], "signal": signal @ signal.T}, labels, 0)
    assert np.mean(accuracies) > 0.95
    assert set(chosen) == {"signal"}
