"""The one catalogue of learning algorithms. A library is imported only when a model is made."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from inspect import signature
from itertools import product
from typing import Any

from prognostica.models.core.deferred import Deferred


@dataclass(frozen=True)
class Algorithm:
    """A classifier, its fixed settings and the few that are worth tuning."""

    name: str
    label: str
    estimator: Deferred
    """Its class, or a function that makes one from the settings."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """The simplest value comes first, and wins a tie."""
    keeps_rows: bool = False
    """Whether a fitted model holds training patients, and so must not be saved."""
    bagged: bool = False
    """Whether it can be judged on the rows that each of its trees left out."""

    @cached_property
    def unavailable(self) -> str:
        """Why it cannot be trained on this computer, as a sentence, or "" if it can."""
        try:
            self.estimator.load()
        # XGBoost raises a ValueError of its own when its compiled library does not load.
        except (ImportError, OSError, ValueError) as error:
            advice = " On a Mac, `brew install libomp` supplies what it lacks."
            reason = f"{self.label} was left out, since it does not load on this computer."
            return reason + advice * ("libomp" in str(error))
        return ""

    def factory(self, seed: int = 0) -> Any:
        """A new, unfitted estimator."""
        estimator = self.estimator.load()(**self.settings)
        if hasattr(estimator, "random_state"):
            estimator.random_state = seed
        return estimator

    def candidates(self) -> list[dict[str, Any]]:
        """Every combination of the grid's values."""
        return [dict(zip(self.grid, row, strict=True)) for row in product(*self.grid.values())]

    def fixed(self, **settings: Any) -> Algorithm:
        """The same algorithm with these settings and no tuning."""
        return replace(self, settings={**self.settings, **settings}, grid={})


def logistic_regression(alpha: float = 1.0, **settings: Any) -> Any:
    """scikit-learn's, with a ridge penalty of `alpha`. Before version 1.10 it took the inverse."""
    from sklearn.linear_model import LogisticRegression

    takes_alpha = "alpha" in signature(LogisticRegression).parameters
    return LogisticRegression(**({"alpha": alpha} if takes_alpha else {"C": 1 / alpha}), **settings)


_CATALOGUE = (
    Algorithm(
        "logistic",
        "Logistic regression",
        Deferred("prognostica.models.training.algorithms:logistic_regression"),
        {"max_iter": 1000},
        {"alpha": (10.0, 1.0, 0.1)},
    ),
    Algorithm(
        "decision_tree",
        "Decision tree",
        Deferred("sklearn.tree:DecisionTreeClassifier"),
        {"max_depth": 5, "min_samples_leaf": 5},
        {"max_depth": (2, 3, 5), "min_samples_leaf": (20, 5)},
    ),
    Algorithm(
        "random_forest",
        "Random forest",
        Deferred("prognostica.models.training.forest:Forest"),
        {"n_estimators": 500, "max_features": "sqrt"},
        {"min_samples_leaf": (30, 12, 5)},
        bagged=True,
    ),
    Algorithm(
        "extra_trees",
        "Extra trees",
        Deferred("prognostica.models.training.forest:Forest"),
        {"n_estimators": 300, "splitter": "random"},
        {"min_samples_leaf": (15, 5)},
        bagged=True,
    ),
    Algorithm(
        "svm_radial",
        "Radial SVM",
        Deferred("sklearn.svm:SVC"),
        {"kernel": "rbf"},
        {"C": (0.3, 3.0), "gamma": (0.01, 0.1, 0.8)},
        keeps_rows=True,
    ),
    Algorithm(
        "svm_polynomial",
        "Polynomial SVM",
        Deferred("sklearn.svm:SVC"),
        {"kernel": "poly", "coef0": 1.0, "max_iter": 200_000},
        {"degree": (2, 3), "C": (0.1, 1.0)},
        keeps_rows=True,
    ),
    Algorithm("naive_bayes", "Naive Bayes", Deferred("sklearn.naive_bayes:GaussianNB")),
    Algorithm(
        "knn",
        "Nearest neighbours",
        Deferred("sklearn.neighbors:KNeighborsClassifier"),
        grid={"n_neighbors": (31, 15, 5)},
        keeps_rows=True,
    ),
    Algorithm(
        "xgboost",
        "XGBoost",
        Deferred("xgboost:XGBClassifier"),
        {
            "n_estimators": 100,
            "max_depth": 3,
            "learning_rate": 0.05,
            "min_child_weight": 1.25,
            "n_jobs": 1,
        },
        {"max_depth": (1, 2, 4)},
    ),
    Algorithm(
        "adaboost",
        "AdaBoost",
        Deferred("sklearn.ensemble:AdaBoostClassifier"),
        {"n_estimators": 20},
        {"learning_rate": (0.3, 1.0)},
    ),
    Algorithm(
        "gradient_boosting",
        "Gradient boosting",
        Deferred("sklearn.ensemble:GradientBoostingClassifier"),
        {"n_estimators": 50, "min_samples_leaf": 5},
        {"max_depth": (1, 3)},
    ),
    Algorithm(
        "neural_network",
        "Neural network",
        Deferred("sklearn.neural_network:MLPClassifier"),
        {"hidden_layer_sizes": (8,), "solver": "lbfgs", "max_iter": 100, "alpha": 1.0},
        {"alpha": (10.0, 1.0)},
    ),
    Algorithm(
        "sgd",
        "Stochastic gradient descent",
        Deferred("sklearn.linear_model:SGDClassifier"),
        grid={"alpha": (0.1, 0.01, 0.001)},
    ),
    Algorithm(
        "nearest_centroid", "Nearest centroid", Deferred("sklearn.neighbors:NearestCentroid")
    ),
)

ALGORITHMS = {algorithm.name: algorithm for algorithm in _CATALOGUE}

_BY_PAPER = {
    "fviii": "decision_tree random_forest svm_radial svm_polynomial naive_bayes xgboost",
    "joint-damage": "random_forest svm_radial decision_tree naive_bayes knn",
    "ssc": "neural_network logistic decision_tree adaboost random_forest gradient_boosting xgboost",
    "ibd-covid": "svm_radial sgd nearest_centroid decision_tree neural_network naive_bayes",
}


def paper_algorithms(condition: str) -> list[Algorithm]:
    """The classifiers that the paper behind this condition compared."""
    return [ALGORITHMS[name] for name in _BY_PAPER.get(condition, "").split()]
