"""A two-class random forest of scikit-learn's trees, without its forest's cost per tree.

On a clinical cohort, cloning and checking a tree takes several times as long as growing it. A
regression tree on 0 and 1 makes the same splits as Gini's index, and needs none of those checks.
"""

from copy import copy
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.tree import DecisionTreeRegressor


@dataclass(eq=False, repr=False)
class Forest(ClassifierMixin, BaseEstimator):
    """Settings and attributes are `RandomForestClassifier`'s. A leaf's value is its risk."""

    n_estimators: int = 500
    max_features: str | float | None = "sqrt"
    max_depth: int | None = None
    min_samples_leaf: int = 1
    splitter: str = "best"
    """With "random", it grows extra trees."""
    oob_score: bool = False
    random_state: int | None = None

    def fit(self, features: ArrayLike, outcome: ArrayLike) -> Forest:
        """Grow each tree on a bootstrap resample of complete rows."""
        rows = _rows(features)
        self.classes_, target = np.unique_inverse(outcome)
        if len(self.classes_) != 2:
            raise ValueError("The forest needs exactly two classes.")
        self.n_features_in_, target, count = rows.shape[1], target.astype(float), len(rows)
        random = np.random.RandomState(self.random_state)
        tree = DecisionTreeRegressor(
            splitter=self.splitter,
            max_features=self.max_features,
            max_depth=self.max_depth,
            min_samples_leaf=self.min_samples_leaf,
            random_state=random,
        )
        self.estimators_ = []
        votes, voters = np.zeros(count), np.zeros(count)
        for _ in range(self.n_estimators):
            drawn = np.bincount(random.randint(count, size=count), minlength=count).astype(float)
            tree.fit(rows, target, sample_weight=drawn, check_input=False)
            self.estimators_.append(copy(tree))
            if self.oob_score:
                votes += tree.tree_.predict(rows).ravel() * (drawn == 0)
                voters += drawn == 0
        if self.oob_score:
            risk = np.where(voters > 0, votes / np.maximum(voters, 1), target.mean())
            self.oob_decision_function_ = np.column_stack([1 - risk, risk])
        return self

    def predict_proba(self, features: ArrayLike) -> np.ndarray:
        """The chance of each class: the mean of the trees' leaves."""
        rows = _rows(features)
        if rows.shape[1] != self.n_features_in_:
            raise ValueError(f"The forest was grown on {self.n_features_in_} features.")
        leaves = (tree.tree_.predict(rows).ravel() for tree in self.estimators_)
        risk = sum(leaves, np.zeros(len(rows))) / len(self.estimators_)
        return np.column_stack([1 - risk, risk])

    def predict(self, features: ArrayLike) -> np.ndarray:
        """The likelier class."""
        return self.classes_[self.predict_proba(features).argmax(axis=1)]

    @property
    def feature_importances_(self) -> np.ndarray:
        """Each feature's share of the fall in impurity."""
        total = np.sum([tree.feature_importances_ for tree in self.estimators_], axis=0)
        return total / (total.sum() or 1)


def _rows(features: ArrayLike) -> np.ndarray:
    rows = np.ascontiguousarray(features, dtype=np.float32)
    if not np.isfinite(rows).all():
        raise ValueError("The forest needs finite features: impute blanks first.")
    return rows
