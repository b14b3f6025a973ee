"""Fitting each method to some patients: inside a fold to judge it, then to them all to save it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd

from prognostica.models.core.condition import Refit
from prognostica.models.core.equations.model import EquationModel
from prognostica.models.core.equations.recalibration import calibrated, fit_calibration
from prognostica.models.core.model import RiskModel
from prognostica.models.core.saved.calibration import Calibration, log_odds
from prognostica.models.core.saved.case_mix import FEWEST
from prognostica.models.core.saved.classifiers import Classifier
from prognostica.models.core.saved.features import Features
from prognostica.models.core.saved.model_file import write_model
from prognostica.models.core.saved.retrained import Retrained, sampling_covariance
from prognostica.models.metrics.logistic import expit
from prognostica.models.training.algorithms import ALGORITHMS, Algorithm
from prognostica.models.training.case_control import case_control
from prognostica.models.training.export import export
from prognostica.models.training.methods import BUILT_IN, REGRESSION, SLOPE, Method, has_model
from prognostica.models.training.preprocessing import Preprocessing
from prognostica.models.training.regression import fit_regression
from prognostica.models.training.tuning import Fitted, Recipe, fit_each
from prognostica.models.validation.cohort import Cohort
from prognostica.models.validation.origin import cohort_digest
from prognostica.models.validation.validate import built_in_risk

_CASES_PER_LEAF_SIZE = 1000


@dataclass(frozen=True)
class FittedMethod:
    """A method fitted to some patients."""

    method: Method
    risk: Callable[[pd.DataFrame], np.ndarray]
    model: Callable[[float], RiskModel]
    """The model to save, given the squared error that cross-validation found."""

    def file(self, cohort: Cohort, squared_error: float) -> str:
        """The model's file, given the cohort that it was fitted to."""
        origin = {
            "method": self.method.name,
            "method_label": self.method.label,
            "cases": cohort.cases,
            "events": cohort.events,
            "cohort_digest": cohort_digest(cohort),
            "simulated": cohort.simulated,
        }
        return write_model(cohort.condition, self.model(squared_error), origin)


def prepare(cohort: Cohort) -> Cohort:
    """The cohort with all that is worked out once for every fold, none of it from outcomes."""
    if not has_model(cohort.condition):
        return cohort
    values = cohort.values.assign(built_in_risk=built_in_risk(cohort))
    if retraining := cohort.condition.retraining:
        values = values.join(retraining.features(values))
    return replace(cohort, values=values)


def fit_methods(
    cohort: Cohort, methods: Sequence[Method], seed: int, tested: pd.DataFrame | None = None
) -> Iterator[FittedMethod]:
    """Fit to a prepared cohort. `tested` holds the rows that no fit may have seen."""
    # With one row each, every patient weighs the same and intervals count patients, not visits.
    cases = cohort.take(cohort.first)
    for method in methods:
        if method.name == REGRESSION:
            yield _regress(cases, method, seed)
        elif not method.retrains:
            yield _recalibrate(cases, method)
    refit = cohort.condition.retraining and cohort.condition.retraining.refit
    for method in methods:
        if refit and method.name == refit.name:
            yield _refit(cohort, method, refit, tested)
    if classifiers := [method for method in methods if method.name in ALGORITHMS]:
        yield from _retrain(cases, classifiers, seed)


def local_algorithm(name: str, cases: int) -> Algorithm:
    """The catalogue's algorithm, with leaves too large to describe a patient or bloat a file."""
    algorithm = ALGORITHMS[name]
    if name == "adaboost":
        stump = ALGORITHMS["decision_tree"].fixed(max_depth=1, min_samples_leaf=FEWEST).factory()
        return replace(algorithm, settings={**algorithm.settings, "estimator": stump})
    if sizes := algorithm.grid.get("min_samples_leaf"):
        scale = max(1, cases / _CASES_PER_LEAF_SIZE)
        leaves = [max(FEWEST, round(size * scale)) for size in sizes]
        return replace(algorithm, grid={**algorithm.grid, "min_samples_leaf": leaves})
    return algorithm


def _refit(
    cohort: Cohort, method: Method, refit: Refit, tested: pd.DataFrame | None
) -> FittedMethod:
    risk, model = refit.fit(cohort, tested)
    return FittedMethod(method, risk, lambda _: model())


def _recalibrate_equation(model: EquationModel, cases: Cohort, method: Method) -> FittedMethod:
    if method.name != BUILT_IN.name:
        risk = cases.values["built_in_risk"].to_numpy()
        fitted = fit_calibration(model, risk, cases.event, cases.weight, slope=method == SLOPE)
        model = calibrated(model, fitted, model.average)
    saved = replace(model, average=cases.event_rate)
    return FittedMethod(method, saved.held_out_risk, lambda _: saved)


def _recalibrate(cases: Cohort, method: Method) -> FittedMethod:
    def old(values: pd.DataFrame) -> np.ndarray:
        return log_odds(values["built_in_risk"].to_numpy())

    if isinstance(base := cases.condition.load_model(), EquationModel):
        return _recalibrate_equation(base, cases, method)
    calibration = Calibration.unchanged()
    if method.name != BUILT_IN.name:
        calibration = Calibration.fit(
            old(cases.values), cases.event, slope=method == SLOPE, weight=cases.weight
        )

    def model(squared_error: float) -> RiskModel:
        condition, average = cases.condition, cases.event_rate
        return condition.load_model().recalibrated(calibration, average, condition.event_shares)

    return FittedMethod(method, lambda values: expit(calibration.apply(old(values))), model)


def _regress(cases: Cohort, method: Method, seed: int) -> FittedMethod:
    features = Features.fit(cases.values, cases.condition.fields, seed)
    matrix = features.matrix(cases.values)
    fitted = fit_regression(features, matrix, cases.event, cases.time, seed, cases.group)
    known = matrix[~cases.lost]
    saved = partial(_saved, cases, features, known, fitted.probability)
    risk = partial(features.average, fitted.probability)
    return FittedMethod(method, risk, partial(saved, fitted, Calibration.unchanged()))


def _saved(
    cases: Cohort,
    features: Features,
    matrix: np.ndarray,
    risk: Callable[[np.ndarray], np.ndarray],
    classifier: Classifier,
    calibration: Calibration,
    squared_error: float,
) -> RiskModel:
    condition = cases.condition
    return Retrained(
        features,
        classifier,
        calibration,
        sampling_covariance(matrix, risk(matrix), squared_error),
        {field.name: field.label for field in (condition.retraining or condition).fields},
        condition.evidence,
        cases.event_rate,
    )


def _retrain(cases: Cohort, methods: Sequence[Method], seed: int) -> Iterator[FittedMethod]:
    declared = (cases.condition.retraining or cases.condition).fields
    features = Features.fit(cases.values, declared, seed)
    known, shift = case_control(cases, seed)
    matrix = features.matrix(known.values)

    def model(fitted: Fitted, squared_error: float) -> RiskModel:
        assert fitted.calibration
        fit = export(fitted.estimator), Calibration(*fitted.calibration, np.zeros((2, 2)))
        return _saved(cases, features, matrix, fitted.risk, *fit, squared_error)

    algorithms = [local_algorithm(method.name, len(known)) for method in methods]
    recipe = Recipe(prepare=Preprocessing(scale=False))
    fits = fit_each(matrix, known.event, algorithms, recipe, seed, known.group)
    for method, found in zip(methods, fits, strict=True):
        assert found.calibration
        fitted = replace(found, calibration=(found.calibration[0] + shift, found.calibration[1]))
        yield FittedMethod(method, partial(features.average, fitted.risk), partial(model, fitted))
