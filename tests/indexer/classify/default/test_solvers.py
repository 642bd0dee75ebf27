import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from genrefacet.indexer.classify.default.network import fit_network
from genrefacet.indexer.classify.default.solvers import DesignMatrix, fit_logistic, fit_svm
from genrefacet.indexer.classify.methods import softmax


def design_of(sparse, dense, scale=1.0):
    scales = np.full(sparse.shape[1] + dense.shape[1], scale, np.float32)
    return DesignMatrix(csr_array(sparse), dense, sparse.mean(axis=0), scales)


def test_logistic_regression_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    sparse, dense = np.split(random.standard_normal((90, 8), np.float32), 2, axis=1)
    labels, weights = random.integers(3, size=90), random.random(90)
    targets = np.eye(3)[labels] * weights[:, None]
    ours = fit_logistic(design_of(sparse, dense, 0.5), targets, np.zeros((90, 3)))
    theirs = LogisticRegression(C=0.25, fit_intercept=False, tol=1e-8)
    theirs.fit(np.hstack([sparse - sparse.mean(axis=0), dense]), labels, weights)
    assert ours == pytest.approx(theirs.coef_.T, abs=2e-3)


def test_the_svm_agrees_with_scikit_learn_from_any_start():
    random = np.random.default_rng(0)
    sparse, dense = np.split(random.standard_normal((90, 8), np.float32), 2, axis=1)
    labels = (dense[:, 0] + sparse[:, 0] + random.standard_normal(90) > 0).astype(int)
    theirs = LinearSVC(C=0.125, fit_intercept=False, tol=1e-8)
    theirs.fit(np.hstack([sparse - sparse.mean(axis=0), dense]), labels)
    for start in (None, random.standard_normal((8, 2), np.float32)):
        ours = fit_svm(design_of(sparse, dense, 0.5), np.eye(2, dtype=np.float32)[labels], start)
        assert ours[:, 1] == pytest.approx(theirs.coef_[0], abs=2e-3)


def test_logistic_regression_overturns_offsets_that_are_sure_and_wrong():
    design = design_of(np.zeros((20, 1), np.float32), np.ones((20, 1), np.float32), 10)
    offsets = np.tile([30.0, -30.0], (20, 1))
    weights = fit_logistic(design, np.tile([0, 1], (20, 1)), offsets)
    assert softmax(offsets[0] + weights[1])[1] > 0.9


@pytest.mark.parametrize(("units", "mixup"), [([32], False), ([32], True), ([32, 16], False)])
def test_the_network_learns_what_no_line_separates(units, mixup):
    columns = np.random.default_rng(0).choice([-1, 1], (4000, 2)).astype(np.float32)
    labels = (columns[:, 0] == columns[:, 1]).astype(int)
    network = fit_network(columns, np.eye(2)[labels], units, most_steps=2000, mixup=mixup)
    assert (network.scores(columns).argmax(axis=1) == labels).all()

    # It reads the last columns, and near a point it is the line that `slopes` gives.
    point, step = np.array([5.0, 0.7, -0.9]), np.array([1, 1e-5, 2e-5])
    rise = network.scores(point + step) - network.scores(point)
    assert step @ network.slopes(point) == pytest.approx(rise, rel=1e-3)
