import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression

from genrefacet.indexer.classify.logistic import Design, fit_logistic, softmax
from genrefacet.indexer.classify.network import fit_network


def design_of(sparse, dense, scale=1.0):
    scales = np.full(sparse.shape[1] + dense.shape[1], scale, np.float32)
    return Design(csr_array(sparse), dense, sparse.mean(axis=0), scales)


def test_the_solver_agrees_with_scikit_learn():
    random = np.random.default_rng(0)
    sparse, dense = np.split(random.standard_normal((90, 8), np.float32), 2, axis=1)
    labels, weights = random.integers(3, size=90), random.random(90)
    ours = fit_logistic(design_of(sparse, dense, 0.5), np.eye(3)[labels] * weights[:, None])
    theirs = LogisticRegression(C=0.25, fit_intercept=False, tol=1e-8)
    theirs.fit(np.hstack([sparse - sparse.mean(axis=0), dense]), labels, weights)
    assert ours == pytest.approx(theirs.coef_.T, abs=2e-3)


def test_it_overturns_offsets_that_are_sure_and_wrong():
    design = design_of(np.zeros((20, 1), np.float32), np.ones((20, 1), np.float32), 10)
    offsets = np.tile([30.0, -30.0], (20, 1))
    weights = fit_logistic(design, np.tile([0, 1], (20, 1)), offsets)
    assert softmax(offsets[0] + weights[1])[1] > 0.9


def test_the_network_learns_what_no_line_separates():
    columns = np.random.default_rng(0).choice([-1, 1], (4000, 2)).astype(np.float32)
    labels = (columns[:, 0] == columns[:, 1]).astype(int)
    network = fit_network(columns, np.eye(2)[labels], hidden=32)
    assert (network.scores(columns).argmax(axis=1) == labels).all()
    as_a_line = columns[0] @ network.slopes(columns[0])
    active = columns[0] @ network.first + network.first_bias > 0
    as_a_line += (network.first_bias * active) @ network.second
    assert as_a_line == pytest.approx(network.scores(columns[0]), abs=1e-4)
