"""The paper's nine algorithms. Each learns one intent against the rest, with both sides weighed equally."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.ensemble import BaggingClassifier
from sklearn.feature_selection import RFECV
from sklearn.gaussian_process import GaussianProcessClassifier
from sklearn.gaussian_process.kernels import RBF
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from govtext_core.i18n import N_
from govtext_core.models.intent.platt_scaling import even_weights
from govtext_core.models.intent.scorers import (
    MAX_DEPTH,
    Forest,
    Kernel,
    Neighbours,
    Quadratic,
    Scorer,
    linear,
)

_INNER_FOLDS = 3  # within which RFECV and pruning choose
_MOST_LOPSIDED = 10  # further messages of the larger side add time and little else
_GP_VARIANCE = 4.0


class Algorithm(NamedTuple):
    learn: Callable[[np.ndarray, np.ndarray, int], Scorer]
    most_rows: int
    fewest_of_a_side: int = 1

    def fit(self, inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
        """Learns from a bounded sample, in which the smaller side has the first claim."""
        rng = np.random.default_rng(seed)
        few, many = sorted(
            (rng.permutation(np.flatnonzero(wanted == side)) for side in (True, False)), key=len
        )
        if len(few) < self.fewest_of_a_side or not inputs.std(axis=0).any():
            return linear(np.zeros(inputs.shape[1]))
        few = few[: self.most_rows // 2]
        rows = np.concatenate([few, many[: min(self.most_rows - len(few), 100 + _MOST_LOPSIDED * len(few))]])
        return self.learn(inputs[rows], wanted[rows], seed)


def _logistic(inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
    fitted = LogisticRegression(C=0.1, solver="newton-cholesky").fit(inputs, wanted, even_weights(wanted))
    return linear(fitted.coef_[0], fitted.intercept_[0])


class _Spread:
    """Returns a covariance that can be inverted, although many features never vary in a small intent."""

    def fit(self, inputs: np.ndarray) -> None:
        self.covariance_ = np.cov(inputs, rowvar=False) + 0.5 * np.eye(inputs.shape[1])


def _qda(inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
    fitted = QuadraticDiscriminantAnalysis(solver="eigen", covariance_estimator=_Spread(), priors=[0.5, 0.5])
    fitted.fit(inputs, wanted)
    sides = []
    for mean, axes, variances in zip(fitted.means_, fitted.rotations_, fitted.scalings_, strict=True):
        precision = axes / variances @ axes.T
        constant = mean @ precision @ mean + np.log(variances).sum()
        sides.append((-precision / 2, precision @ mean, np.array([-constant / 2])))
    return Quadratic(*(intent - rest for rest, intent in zip(*sides, strict=True)))


def _knn(inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
    votes = np.where(wanted, 1.0, -1.0)
    return Neighbours(inputs, votes, np.array([round(len(inputs) ** 0.5)]))


def _svm(inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
    gamma = _gamma(inputs)
    fitted = SVC(gamma=gamma, class_weight="balanced").fit(inputs, wanted)
    return Kernel(fitted.support_vectors_, fitted.dual_coef_[0], np.array([gamma]), fitted.intercept_)


def _gaussian_process(inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
    gamma = _gamma(inputs)
    kernel = _GP_VARIANCE * RBF((2 * gamma) ** -0.5)
    fitted = GaussianProcessClassifier(kernel, optimizer=None).fit(inputs, wanted).base_estimator_
    return Kernel(inputs, _GP_VARIANCE * (fitted.y_train_ - fitted.pi_), np.array([gamma]), np.zeros(1))


def _gamma(inputs: np.ndarray) -> float:
    return 0.5 / max(inputs.var(axis=0).sum(), 1.0)


def _tree(seed: int, leaf: int = 1) -> DecisionTreeClassifier:
    return DecisionTreeClassifier(
        max_depth=MAX_DEPTH, min_samples_leaf=leaf, class_weight="balanced", random_state=seed
    )


def _plain_tree(inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
    return _forest([_tree(seed).fit(inputs, wanted)], np.arange(inputs.shape[1]))


def _rfecv_tree(inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
    search = RFECV(_tree(seed), step=0.2, cv=_INNER_FOLDS, scoring=_balanced_accuracy).fit(inputs, wanted)
    return _forest([search.estimator_], np.flatnonzero(search.support_))


def _pruned_tree(inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
    alphas = {"ccp_alpha": [0.03, 0.01, 0.003, 0.001]}
    search = GridSearchCV(_tree(seed), alphas, cv=_INNER_FOLDS, scoring=_balanced_accuracy)
    return _forest([search.fit(inputs, wanted).best_estimator_], np.arange(inputs.shape[1]))


def _bagging(inputs: np.ndarray, wanted: np.ndarray, seed: int) -> Scorer:
    fitted = BaggingClassifier(_tree(seed, leaf=5), n_estimators=20, random_state=seed).fit(inputs, wanted)
    return _forest(fitted.estimators_, np.arange(inputs.shape[1]))


def _balanced_accuracy(tree: DecisionTreeClassifier, inputs: np.ndarray, wanted: np.ndarray) -> float:
    """scikit-learn's own spends longer on checks than a small tree takes to grow."""
    return np.average(tree.predict(inputs) == wanted, weights=even_weights(wanted))


def _forest(trees: Sequence[DecisionTreeClassifier], columns: np.ndarray) -> Forest:
    """`columns` are the inputs that the trees were given."""
    roots = np.cumsum([0, *(tree.tree_.node_count for tree in trees[:-1])])
    parts = []
    for root, nodes in zip(roots, (tree.tree_ for tree in trees), strict=True):
        children = np.stack([nodes.children_left, nodes.children_right], axis=1)
        children = root + np.where(children < 0, np.arange(len(children))[:, None], children)
        parts.append(
            (columns[nodes.feature.clip(0)], nodes.threshold, children, 1 - 2 * nodes.value[:, 0, 0])
        )
    return Forest(roots, *map(np.concatenate, zip(*parts, strict=True)))


LOGISTIC = N_("Logistic regression")
# The quickest come first: a time limit cuts the list short.
ALGORITHMS = {
    LOGISTIC: Algorithm(_logistic, 20_000),
    N_("Quadratic discriminant analysis"): Algorithm(_qda, 20_000, 2),
    N_("Decision tree"): Algorithm(_plain_tree, 5000),
    N_("Nearest neighbours"): Algorithm(_knn, 2000),
    N_("Support vector machine"): Algorithm(_svm, 2000),
    N_("Gaussian process"): Algorithm(_gaussian_process, 500),
    N_("Bagging"): Algorithm(_bagging, 4000),
    N_("Pruned decision tree"): Algorithm(_pruned_tree, 3000, _INNER_FOLDS),
    N_("Decision tree with RFECV"): Algorithm(_rfecv_tree, 2000, _INNER_FOLDS),
}
