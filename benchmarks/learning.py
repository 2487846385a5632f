"""Classifies MUTAG and orbits of the linked twist map, by our features and by multipers'.

    python benchmarks/learning.py SHARED [--orbits 5000] [--length 1000] [--only MUTAG|orbits]

Each tool turns H0 and H1 into features on one core, under three values of one setting. The same
nested cross-validation, on the same folds, then chooses that setting and the classifier's. Times are
of the processor.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from itertools import product
from pathlib import Path

import learning_inputs as inputs
import numpy as np
from sklearn.metrics.pairwise import euclidean_distances
from sklearn.model_selection import StratifiedKFold
from sklearn.svm import SVC

import explorer

ONE_CORE = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "NUMBA_NUM_THREADS"], "1")
WEIGHT_RATIOS, GAMMAS, PENALTIES = (0.25, 1, 4), (0.1, 1), (1, 10, 100)


def our_features(task, samples):
    if task == "MUTAG":
        data = [explorer.Graph(edges, {"f": f, "g": g}) for edges, (f, g) in samples]
        settings = {"function": ["f", "g"]}
    else:
        data = [explorer.PointCloud(points, {"f": values}) for points, values in samples]
        settings = {"function": "f"}
    grid = {"box": inputs.BOXES[task], "resolution": inputs.RESOLUTION}
    tables = [
        explorer.LandscapeTransformer([0, 1], 5, weights=(1, ratio), **grid, **settings)
        for ratio in WEIGHT_RATIOS
    ]
    tables[0].fit_transform(data[:2])  # loads the kernels
    start = time.process_time()
    # The box is given, so a fit learns nothing. A batch's modules stay in memory for all three weights.
    batches = [
        [table.fit(data[:1]).transform(data[i : i + 100]) for table in tables]
        for i in range(0, len(data), 100)
    ]
    return np.concatenate(batches, axis=1), time.process_time() - start


def their_features(task, args, folder):
    output = Path(folder) / "theirs.npy"
    script = Path(__file__).with_name("learning_rival.py")
    words = [
        args.shared / "reference" / "multipers-python",
        script,
        task,
        args.shared,
        args.orbits,
        args.length,
        output,
    ]
    printed = subprocess.check_output(list(map(str, words)), env=os.environ | ONE_CORE)
    return np.load(output), json.loads(printed.splitlines()[-1])["seconds"]


def nested_scores(features, labels, folds):
    """Each degree is scaled, and every setting chosen, on the training samples alone."""
    squares = [
        [euclidean_distances(part.astype(np.float32), squared=True) for part in np.split(table, 2, axis=1)]
        for table in features
    ]

    def accuracies(setting, gamma, train, test, penalties):
        rows = np.r_[train, test]
        parts = [own[rows][:, train] for own in squares[setting]]
        kernel = np.exp(-gamma * sum(part / (part[: len(train)].mean() or 1) for part in parts)).astype(float)
        fitted = (SVC(C=c, kernel="precomputed").fit(kernel[: len(train)], labels[train]) for c in penalties)
        return [each.score(kernel[len(train) :], labels[test]) for each in fitted]

    scores, kernels = [], list(product(range(len(features)), GAMMAS))
    for train, test in StratifiedKFold(folds, shuffle=True, random_state=0).split(labels, labels):
        inner = list(StratifiedKFold(3, shuffle=True, random_state=0).split(train, labels[train]))
        tried = [
            np.mean([accuracies(*kernel, train[a], train[b], PENALTIES) for a, b in inner], axis=0)
            for kernel in kernels
        ]
        kernel, penalty = divmod(np.argmax(tried), len(PENALTIES))
        scores += accuracies(*kernels[kernel], train, test, [PENALTIES[penalty]])
    return 100 * np.array(scores)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--orbits", type=int, default=5000)
    parser.add_argument("--length", type=int, default=1000)
    parser.add_argument("--only", choices=list(inputs.BOXES))
    args = parser.parse_args()
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    print("| Data | Features | Accuracy | Making features | Nested search |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        os.environ |= {"LANDSCAPE_EXPLORER_CACHE": folder, "LANDSCAPE_EXPLORER_CACHE_MB": "0"}
        for task in [args.only] if args.only else inputs.BOXES:
            samples, labels = inputs.named(task, args.shared, args.orbits, args.length)
            name = task if task == "MUTAG" else f"{len(samples):,} orbits of {args.length:,} points"
            name = "Orbit5k" if name == "5,000 orbits of 1,000 points" else name
            for tool in "Our landscapes", "multipers' signed measures":
                ours = tool.startswith("Our")
                features, seconds = (
                    our_features(task, samples) if ours else their_features(task, args, folder)
                )
                start = time.process_time()
                scores = nested_scores(features, labels, 10 if task == "MUTAG" else 5)
                print(
                    f"| {name} | {tool} | {scores.mean():.1f}% ± {scores.std(ddof=1):.1f} | {seconds:.1f} s "
                    f"| {time.process_time() - start:.1f} s |"
                )
                sys.stdout.flush()


if __name__ == "__main__":
    main()
