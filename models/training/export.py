"""Copy a fitted scikit-learn or XGBoost classifier into plain arrays."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from prognostica.models.core.saved.classifiers import Classifier, NaiveBayes, Network, Trees


@dataclass(frozen=True)
class _Tree:
    """One tree as both libraries lay it out, with -1 for the children of a leaf."""

    left: np.ndarray
    right: np.ndarray
    feature: np.ndarray
    threshold: np.ndarray
    value: np.ndarray


def export(estimator: Any) -> Classifier:
    """A classifier with this estimator's probabilities, or the inverse logit of its margin."""
    match type(estimator).__name__:
        case "LogisticRegression" | "SGDClassifier" | "NearestCentroid":
            return _linear(estimator)
        case "MLPClassifier":
            return Network(estimator.coefs_, estimator.intercepts_, estimator.activation)
        case "GaussianNB":
            without, with_outcome = np.log(estimator.class_prior_)
            return NaiveBayes(estimator.theta_, estimator.var_, float(with_outcome - without))
        case "DecisionTreeClassifier":
            return _forest([estimator])
        case "Forest":
            return _forest(estimator.estimators_)
        case "AdaBoostClassifier":
            return _adaboost(estimator)
        case "GradientBoostingClassifier":
            return _gradient_boosting(estimator)
        case "XGBClassifier":
            return _xgboost(estimator)
    raise TypeError(f"{type(estimator).__name__} cannot be saved without its training rows")


def _linear(estimator: Any) -> Network:
    width = estimator.n_features_in_
    at_origin = estimator.decision_function(np.zeros((1, width)))
    return Network([(estimator.decision_function(np.eye(width)) - at_origin)[:, None]], [at_origin])


def _forest(members: Sequence[Any]) -> Trees:
    return _join([_tree(one, one.tree_.value[:, 0, -1] / len(members)) for one in members])


def _adaboost(estimator: Any) -> Trees:
    weights = 2 * estimator.estimator_weights_ / estimator.estimator_weights_.sum()
    trees = [
        _tree(one, np.where(one.tree_.value[:, 0].argmax(axis=1), weight, -weight))
        for one, weight in zip(estimator.estimators_, weights, strict=False)
    ]
    return _join(trees, boosted=True)


def _gradient_boosting(estimator: Any) -> Trees:
    without, with_outcome = np.log(estimator.init_.class_prior_)
    rate = estimator.learning_rate
    trees = [_tree(one, rate * one.tree_.value[:, 0, 0]) for one in estimator.estimators_[:, 0]]
    return _join(trees, with_outcome - without, boosted=True)


def _xgboost(estimator: Any) -> Trees:
    learner = json.loads(estimator.get_booster().save_raw("json"))["learner"]
    (base,) = json.loads(learner["learner_model_param"]["base_score"])
    trees = []
    for tree in learner["gradient_booster"]["model"]["trees"]:
        # One array holds a split's threshold and a leaf's value. A tie goes right in XGBoost.
        held = np.array(tree["split_conditions"], np.float32)
        just_below = np.nextafter(held, np.float32(-np.inf))
        layout = (tree[part] for part in ("left_children", "right_children", "split_indices"))
        left, right, feature = map(np.array, layout)
        trees.append(_Tree(left, right, feature, just_below, held))
    return _join(trees, np.log(base / (1 - base)), boosted=True)


def _tree(estimator: Any, value: np.ndarray) -> _Tree:
    tree = estimator.tree_
    return _Tree(tree.children_left, tree.children_right, tree.feature, tree.threshold, value)


def _join(trees: Sequence[_Tree], offset: float = 0.0, boosted: bool = False) -> Trees:
    sizes = [len(tree.left) for tree in trees]
    roots = np.cumsum([0, *sizes[:-1]])
    left, right, feature, threshold, value = (
        np.concatenate([getattr(tree, part) for tree in trees])
        for part in ("left", "right", "feature", "threshold", "value")
    )
    leaf = left < 0
    children = np.column_stack([left, right]) + np.repeat(roots, sizes)[:, None]
    children[leaf] = np.flatnonzero(leaf)[:, None]
    return Trees(
        roots,
        children,
        np.where(leaf, 0, feature),
        np.where(leaf, 0, threshold.astype(float)),
        np.where(leaf, value.astype(float), 0),
        float(offset),
        boosted,
    )
