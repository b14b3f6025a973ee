"""The ways of updating a model, simplest first, and how many patients each needs."""

from dataclasses import dataclass, replace

from prognostica.data.errors import InputError
from prognostica.models.core.condition import Condition
from prognostica.models.training.algorithms import ALGORITHMS
from prognostica.models.validation.cohort import Cohort

FEWEST_TO_UPDATE = 10
FEWEST_TO_RETRAIN = 20
"""Both count the cases in the smaller class."""
MAX_ROWS = 50_000
MAX_CASES_KEPT_AS_ROWS = 5_000
"""Above this, algorithms that keep rows take too long for a result that cannot be chosen."""

_SIMPLEST_FIRST = (
    *("logistic", "nearest_centroid", "sgd", "naive_bayes", "decision_tree", "adaboost"),
    *("gradient_boosting", "xgboost", "random_forest", "neural_network"),
    *("knn", "svm_radial", "svm_polynomial"),
)


@dataclass(frozen=True)
class Method:
    """One candidate in the comparison."""

    name: str
    label: str
    retrains: bool = False
    barred: str = ""
    """Why it is compared but cannot be chosen."""


BUILT_IN = Method("built_in", "Built-in model, unchanged")
INTERCEPT = Method("intercept", "New intercept")
SLOPE = Method("slope", "New intercept and slope")
REGRESSION = "regression"


def has_model(condition: Condition) -> bool:
    """Whether there is a model to start from. Without one, a new one is developed."""
    return condition.load_model is not Condition.load_model


def available_methods(cohort: Cohort, retrain: bool = True) -> list[Method]:
    """The methods that this cohort can support. Refuses one that supports none."""
    condition, updating = cohort.condition, has_model(cohort.condition)
    verb, fewest = ("update", FEWEST_TO_UPDATE) if updating else ("develop", FEWEST_TO_RETRAIN)
    if len(cohort) > MAX_ROWS:
        raise InputError(
            f"{'Updating' if updating else 'Developing'} is limited to {MAX_ROWS:,} rows and this "
            f"table has {len(cohort):,}. Use a random sample of it."
        )
    if cohort.refusal:
        raise InputError(cohort.refusal)
    if cohort.rarer < fewest:
        raise InputError(
            f"Too few events to {verb} a model: it takes at least {fewest} "
            f"{cohort.noun} with the outcome and {fewest} without. "
            f"There are {cohort.events:,} with and {cohort.others:,} without."
            + (f" The {len(cohort):,} rows include repeats." if len(cohort) > cohort.cases else "")
            + "".join(f" {note}" for note in cohort.notes)
            + "".join(f" Left out, {why}: {count:,}." for why, count in cohort.left_out.items())
        )
    if not updating:
        label = f"Penalised {'logistic' if cohort.time is None else 'Cox'} regression"
        # The regression stands where a model to start from would, so the others must beat it.
        others = (Method(name, ALGORITHMS[name].label, True) for name in condition.algorithms)
        return [Method(REGRESSION, label), *others]
    unchanged = replace(BUILT_IN, label=f"{condition.model_name.capitalize()}, unchanged")
    methods = [unchanged, INTERCEPT, SLOPE]
    if not retrain or cohort.rarer < FEWEST_TO_RETRAIN:
        return methods
    retraining = condition.retraining
    if retraining and (refit := retraining.refit) and cohort.cases <= refit.most_cases:
        methods.append(Method(refit.name, refit.label, retrains=True))
    # Logistic regression joins the paper's algorithms, since on few patients it is hard to beat.
    names = {"logistic", *condition.algorithms}
    for algorithm in (ALGORITHMS[name] for name in sorted(names, key=_SIMPLEST_FIRST.index)):
        if algorithm.keeps_rows and cohort.cases > MAX_CASES_KEPT_AS_ROWS:
            continue
        barred = retraining.barred if retraining else ""
        barred = "Keeps patient rows" if algorithm.keeps_rows else barred
        methods.append(Method(algorithm.name, algorithm.label, True, barred))
    return methods


def runnable_methods(cohort: Cohort, retrain: bool = True) -> list[Method]:
    """The available methods whose library loads on this computer. Finding out imports them."""
    methods = available_methods(cohort, retrain)
    return [m for m in methods if not (m.name in ALGORITHMS and ALGORITHMS[m.name].unavailable)]
