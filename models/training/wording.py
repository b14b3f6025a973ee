"""An update in words, for the page, the report and the command alike."""

from prognostica.models.metrics.wording import METRICS, follow_up_method
from prognostica.models.training.algorithms import ALGORITHMS
from prognostica.models.training.methods import BUILT_IN, FEWEST_TO_RETRAIN, REGRESSION
from prognostica.models.training.update import FOLDS, Update, estimate
from prognostica.models.validation.cohort import Cohort

COMPARED = ("auc", "brier", "calibration_slope", "calibration_intercept")
CENTRES = "Each centre, by a model fitted to the others, with 95% intervals"
_BY_CENTRE = ("auc", "observed_expected", "calibration_slope", "brier")
_ENOUGH_EVENTS = 100


def recommendation(update: Update) -> str:
    """Which method to use, and why."""
    method = update.candidates[update.recommended].method
    if method.name == REGRESSION:
        return f"{method.label}. Nothing more complex was clearly better on held-out rows."
    if REGRESSION in update.candidates:
        return f"{method.label}. It clearly beat regression on held-out rows."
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
    rule = (
        "To replace regression, a method had to lower the log loss by more than two standard "
        "errors; the simplest"
        if REGRESSION in update.candidates
        else "A recalibration had to lower the log loss of the simpler choice by more than one "
        "standard error. Retraining had to lower it by more than two; the simplest retrained model"
    )
    return (
        f"Every method was judged on the same {FOLDS}-fold cross-validation"
        f"{f', repeated {repeats} times' if repeats > 1 else ''}, with all rows of a {case} in "
        "one fold. Filling blanks, scaling, tuning and calibration were done inside each training "
        f"fold. {rule} within one of the best was then taken. The AUC counts pairs of rows within "
        "a fold."
    )


def by_centre(update: Update, method: str) -> list[dict[str, str]]:
    """A row of text for each centre that was left out."""
    return [
        {"Centre": centre, "With the outcome": f"{found['events']:,} of {found['n']:,}"}
        | {
            METRICS[metric].label: estimate(found, metric).text(METRICS[metric].form)
            if metric in found
            else "Cannot be measured"
            for metric in _BY_CENTRE
        }
        for centre, found in ((centre, all_[method]) for centre, all_ in update.centres.items())
    ]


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
