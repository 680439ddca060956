import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from govtext_core.models.linear.svm import Chunk, fit_svm
from govtext_core.progress import SILENT


def test_it_reaches_the_same_solution_as_liblinear():
    rng = np.random.default_rng(0)
    targets = rng.integers(3, size=90)
    features = csr_array(((rng.random((90, 12)) < 0.3) + np.eye(12)[targets]).astype(np.float32) / 2)
    chunks = [Chunk(features[at], targets[at], np.arange(45)) for at in (slice(45), slice(45, 90))]
    weights, intercepts = fit_svm(chunks, np.ones(3, np.float32), 1.0, 200, rng, SILENT)
    reference = LinearSVC(intercept_scaling=0.1**0.5, tol=1e-8).fit(features, targets)
    np.testing.assert_allclose(weights.T, reference.coef_, atol=1e-3)
    np.testing.assert_allclose(intercepts, reference.intercept_, atol=1e-3)
