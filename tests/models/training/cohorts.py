"""Cohorts with a known truth, and the quickest ways to fit them."""

from functools import cache

import numpy as np
from scipy.special import expit, logit

from prognostica.data.columns import match_columns
from prognostica.data.tables import Table
from prognostica.models.conditions import get_condition
from prognostica.models.core.saved.model_file import load_model
from prognostica.models.core.scoring import read_rows
from prognostica.models.training.fitting import fit_methods, prepare
from prognostica.models.training.methods import available_methods
from prognostica.models.validation.cohort import cohort_fields, select_cohort
from prognostica.models.validation.examples import example_table


def cohort_of(name, frame):
    condition, table = get_condition(name), Table.from_rows(frame)
    match = match_columns(list(table.cells.columns), cohort_fields(condition))
    return select_cohort(condition, table, match, read_rows(condition, table, match))


@cache
def _example(name, count, seed):
    return example_table(get_condition(name), count, seed)


def example(name, count=300, seed=0):
    return _example(name, count, seed).copy()


def joint_damage(count, truth, seed=0):
    """A table whose log-odds are `truth(built-in log-odds, values)`, and its true risks."""
    frame = example("joint-damage", count, seed)
    cohort = cohort_of("joint-damage", frame)
    built_in = cohort.condition.load_model().predict(cohort.values)["risk"].to_numpy()
    risk = np.asarray(expit(truth(logit(built_in), cohort.values)))
    drawn = np.random.default_rng([seed, 1]).random(count) < risk
    return frame.assign(joint_damage=np.where(drawn, "yes", "no")), risk


def fit(cohort, name):
    """One method fitted to every row, with no cross-validation."""
    method = next(method for method in available_methods(cohort) if method.name == name)
    return next(fit_methods(prepare(cohort), [method], seed=0))


def saved(cohort, name):
    return fit(cohort, name).file(cohort, 0).encode()


def model_of(cohort, name):
    return load_model(saved(cohort, name), cohort.condition)
