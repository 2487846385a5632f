import pickle

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC

import explorer
from explorer.errors import InputError

RANDOM = np.random.default_rng(0)
BLOBS = [RANDOM.normal(0, 0.5, (30, 2)) for _ in range(6)]
RINGS = [blob / np.linalg.norm(blob, axis=1, keepdims=True) for blob in BLOBS]


def test_values_are_exact_on_the_grid_that_fit_chose(oracle):
    transformer = explorer.LandscapeTransformer(k=2, neighbours=3, resolution=6, flatten=False).fit(RINGS)
    box, unseen = transformer.box_, 1.2 * RINGS[0]
    values = transformer.transform([unseen, 50 * RINGS[1]])
    assert (values.shape, transformer.box_) == ((2, 2, 6, 6), box)
    distances = cdist(unseen, unseen)
    for i, x in enumerate(np.linspace(*box[0], 6)):
        for j, y in enumerate(np.linspace(*box[1], 6)):
            bars = oracle.function_rips_barcode(
                distances, np.sort(distances)[:, 3], 1, (x, y), transformer.weights_
            )
            np.testing.assert_allclose(values[0, :, i, j], oracle.heights(bars, 2), atol=1e-12)
    assert values[0].any()


def test_pipeline_search_clone_and_pickle():
    pipeline = make_pipeline(explorer.LandscapeTransformer(resolution=11), SVC())
    search = GridSearchCV(pipeline, {"landscapetransformer__k": [1, 2]}, cv=3, error_score="raise")
    labels = [0] * 6 + [1] * 6
    assert search.fit(BLOBS + RINGS, labels).best_score_ == 1
    assert pickle.loads(pickle.dumps(search)).predict(BLOBS + RINGS).tolist() == labels
    fitted = search.best_estimator_[0]
    assert fitted.transform(RINGS).shape == (6, len(fitted.get_feature_names_out())) == (6, 121 * fitted.k)
    with pytest.raises(NotFittedError):
        clone(fitted).transform(RINGS)


def test_datasets_tiny_samples_and_images():
    mixed = [explorer.DistanceMatrix(cdist(RINGS[0], RINGS[0])), RINGS[0], np.empty((0, 2)), RINGS[0][:2]]
    values = explorer.LandscapeTransformer(resolution=11).fit_transform(mixed)
    np.testing.assert_allclose(values[0], values[1], atol=1e-12)
    assert values.any(axis=1).tolist() == [True, True, False, False]
    images = [explorer.Image(RANDOM.random((2, 8, 8)))]
    assert explorer.LandscapeTransformer(degree=0, resolution=5).fit_transform(images).any()


def test_a_bad_sample_is_named():
    with pytest.raises(InputError, match="Sample 1: neighbours is 20"):
        explorer.LandscapeTransformer(neighbours=20).fit([RINGS[0], RINGS[0][:5]])
