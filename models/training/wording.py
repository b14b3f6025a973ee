"""An update in words, for the page, the report and the command alike."""

from prognostica.models.core.condition import Condition, RiskModel
from prognostica.models.core.saved.recalibrated import Recalibrated
from prognostica.models.training.methods import BUILT_IN, FEWEST_TO_RETRAIN
from prognostica.models.training.update import FOLDS, Update, estimate
from prognostica.models.validation.cohort import Cohort, by_variant

COMPARED = ("auc", "brier", "calibration_slope", "calibration_intercept")
_ENOUGH_EVENTS = 100


def basis(cohort: Cohort) -> str:
    """What a figure rests on, short enough for a chart."""
    whom = cohort.noun if cohort.simulated else f"real {cohort.noun} from your table"
    return f"{cohort.cases:,} {whom}"


def flow(cohort: Cohort) -> list[tuple[str, int]]:
    """What became of the table's rows."""
    steps = [("Rows in the table", len(cohort) + sum(cohort.left_out.values()))]
    steps += [(f"Left out: {reason}", count) for reason, count in cohort.left_out.items()]
    steps += [
        ("Rows analysed", len(cohort)),
        ("Of those, with the outcome", int(cohort.event.sum())),
    ]
    if cohort.cases < len(cohort):
        steps.append((f"Different {cohort.noun} among them", cohort.cases))
    return steps


def recommendation(update: Update) -> str:
    """Which method to use, and why."""
    method = update.candidates[update.recommended].method
    if method == BUILT_IN:
        return "Keep the built-in model. No update was clearly better on held-out rows."
    if method.retrains:
        return (
            f"{method.label}. Retraining clearly beat recalibration on held-out rows, and this is "
            "the simplest retrained model that did about as well as the best."
        )
    return (
        f"{method.label}. It clearly beat the built-in model on held-out rows, and nothing more "
        "complex was clearly better still."
    )


def design(cohort: Cohort, update: Update) -> str:
    """How the methods were compared."""
    repeats = update.settings.repeats
    case = "variant" if by_variant(cohort.condition) else "patient"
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
    if cohort.rarer < _ENOUGH_EVENTS:
        notes.append(
            f"Only {cohort.rarer} {'had' if cohort.rarer == cohort.events else 'did not have'} the "
            "outcome, so a small gain cannot be told from chance, and may have been missed."
        )
    if estimate(update.figures, "auc").low <= 0.5:
        notes.append("The risks have not been shown to rank these rows better than chance.")
    if cohort.cases < len(cohort):
        notes.append(
            "Some rows are repeats. Models are fitted to the first of each, and tested on all."
        )
    return notes


def specification(model: RiskModel, condition: Condition) -> str:
    """A local model in brief."""
    if isinstance(model, Recalibrated):
        fitted = model.calibration
        return f"Log-odds = {fitted.intercept:.3f} + {fitted.slope:.3f} × the built-in log-odds."
    inputs = "; ".join(condition.input(name).label for name in model.inputs)
    return f"{model.evidence.detail} Its inputs: {inputs}."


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
