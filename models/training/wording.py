"""An update in words, for the page, the report and the command alike."""

from prognostica.models.metrics.wording import follow_up_method
from prognostica.models.training.algorithms import ALGORITHMS
from prognostica.models.training.methods import BUILT_IN, FEWEST_TO_RETRAIN
from prognostica.models.training.update import FOLDS, Update, estimate
from prognostica.models.validation.cohort import Cohort

COMPARED = ("auc", "brier", "calibration_slope", "calibration_intercept")
_ENOUGH_EVENTS = 100


def recommendation(update: Update) -> str:
    """Which method to use, and why."""
    method = update.candidates[update.recommended].method
    start = update.candidates[BUILT_IN.name].method.label.partition(",")[0].lower()
    if method.name == BUILT_IN.name:
        return f"Keep the {start}. No update was clearly better on held-out rows."
    if method.retrains:
        return (
            f"{method.label}. Retraining clearly beat recalibration on held-out rows, and this is "
            "the simplest retrained model that did about as well as the best."
        )
    return (
        f"{method.label}. It clearly beat the {start} on held-out rows, and nothing more "
        "complex was clearly better still."
    )


def design(cohort: Cohort, update: Update) -> str:
    """How the methods were compared."""
    repeats = update.settings.repeats
    case = cohort.condition.grouping.noun
    return (
        f"Every method was judged on the same {FOLDS}-fold cross-validation"
        f"{f', repeated {repeats} times' if repeats > 1 else ''}, with all rows of a {case} in "
        "one fold. Filling blanks, scaling, tuning and calibration were done inside each training "
        "fold. A recalibration had to lower the log loss of the simpler choice by more than one "
        "standard error. Retraining had to lower it by more than two; the simplest retrained model "
        "within one of the best was then taken. The AUC counts pairs of rows within a fold."
    )


def cautions(cohort: Cohort, update: Update) -> list[str]:
    """What limits this comparison."""
    notes = list(cohort.notes)
    if update.settings.retrain and cohort.rarer < FEWEST_TO_RETRAIN:
        notes.append(
            f"Retraining was not tried: it takes at least {FEWEST_TO_RETRAIN} {cohort.noun} with "
            f"the outcome and {FEWEST_TO_RETRAIN} without."
        )
    elif update.settings.retrain:
        untried = (name for name in cohort.condition.algorithms if name not in update.candidates)
        notes += filter(None, (ALGORITHMS[name].unavailable for name in untried))
    if cohort.rarer < _ENOUGH_EVENTS:
        notes.append(
            f"Only {cohort.rarer} {'had' if cohort.rarer == cohort.events else 'did not have'} the "
            "outcome, so a small gain cannot be told from chance, and may have been missed."
        )
    if estimate(update.figures, "auc").low <= 0.5:
        notes.append("The risks have not been shown to rank these rows better than chance.")
    if cohort.follow_up:
        notes.append(follow_up_method(cohort.follow_up))
    if cohort.cases < len(cohort):
        notes.append(
            "Some rows are repeats. Models are fitted to the first of each, and tested on all."
        )
    return notes


def note(update: Update, name: str) -> str:
    """What to say beside one method's figures."""
    barred = update.candidates[name].method.barred
    return (
        "Recommended"
        if name == update.recommended
        else f"{barred}: cannot be chosen"
        if barred
        else ""
    )
