import numpy as np
import pytest
from sklearn import ensemble
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier
from xgboost import XGBClassifier

from prognostica.models.core.saved.classifiers import classifier_from_data, classifier_to_data
from prognostica.models.core.stored import decode, encode
from prognostica.models.training.export import export
from prognostica.models.training.forest import Forest

random = np.random.default_rng(0)
# Whole numbers put test rows exactly on XGBoost's thresholds, and halves on scikit-learn's.
X = np.column_stack([random.normal(size=(300, 2)), random.integers(0, 6, 300)])
Y = (X[:, 0] * X[:, 1] + X[:, 2] / 2 + random.normal(size=300) > 1.8).astype(int)
NEW = np.vstack([X, X + np.array([0, 0, 0.5]), 3 * random.normal(size=(200, 3))])


@pytest.mark.parametrize(
    "estimator",
    [
        LogisticRegression(),
        GaussianNB(),
        NearestCentroid(),
        MLPClassifier((4, 3), solver="lbfgs", alpha=5, tol=0.01, random_state=0),
        MLPClassifier((3,), "tanh", solver="lbfgs", alpha=5, tol=0.01, random_state=0),
        DecisionTreeClassifier(random_state=0),
        DecisionTreeClassifier(min_samples_leaf=200),
        Forest(20, random_state=0),
        Forest(10, splitter="random", random_state=0),
        ensemble.AdaBoostClassifier(n_estimators=15, random_state=0),
        ensemble.GradientBoostingClassifier(n_estimators=15, random_state=0),
        XGBClassifier(n_estimators=15, max_depth=3, n_jobs=1),
        XGBClassifier(n_estimators=15, gamma=2, tree_method="exact", n_jobs=1),
    ],
    ids=lambda estimator: type(estimator).__name__,
)
def test_saved_arrays_predict_as_the_library_does(estimator):
    saved = encode(classifier_to_data(export(estimator.fit(X, Y))))
    probability = classifier_from_data(decode(saved), 3).probability(NEW)
    np.testing.assert_allclose(probability, estimator.predict_proba(NEW)[:, 1], atol=1e-6)


@pytest.mark.parametrize("estimator", [KNeighborsClassifier(), SVC()])
def test_algorithms_that_keep_rows_cannot_be_saved(estimator):
    with pytest.raises(TypeError, match="training rows"):
        export(estimator.fit(X, Y))
