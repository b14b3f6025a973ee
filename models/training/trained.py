"""From a cohort to a model: compare the methods, then fit one to every case."""

from dataclasses import dataclass

import numpy as np

from prognostica.data.errors import InputError
from prognostica.models.core.saved.model_file import SavedModel
from prognostica.models.metrics.wording import METRICS
from prognostica.models.training import wording
from prognostica.models.training.comparison import compare_methods, fit_final
from prognostica.models.training.methods import has_model, runnable_methods
from prognostica.models.training.update import (
    MAX_REPEATS,
    Figures,
    Settings,
    Update,
    estimate,
    threshold_for,
    usual_repeats,
)
from prognostica.models.validation.cohort import Cohort
from prognostica.models.validation.provenance import FITTED_SCORE
from prognostica.models.validation.validate import built_in_risk


@dataclass(frozen=True)
class Trained:
    """A comparison, and the model fitted after it."""

    cohort: Cohort
    update: Update
    method: str
    figures: Figures
    """Out of fold, for the way in which the model was arrived at."""
    model: SavedModel

    @property
    def recommendation(self) -> str:
        """Which method to use, and why."""
        return wording.recommendation(self.update)

    @property
    def cautions(self) -> list[str]:
        """What limits the comparison."""
        return wording.cautions(self.cohort, self.update)

    @property
    def headline(self) -> dict[str, str]:
        """The main `figures` with their intervals, by label."""
        return {
            METRICS[metric].label: estimate(self.figures, metric).text(METRICS[metric].form)
            for metric in wording.COMPARED
        }

    @property
    def table(self) -> list[tuple[str, str, str, str, str]]:
        """Each method's name, AUC, Brier score, log loss and note."""
        return [
            (
                name,
                estimate(one.figures, "auc").text(".3f"),
                f"{one.figures['brier']:.3f}",
                f"{one.figures['log_loss']:.3f}",
                wording.note(self.update, name),
            )
            for name, one in self.update.candidates.items()
        ]


def train_cohort(
    cohort: Cohort, repeats: int | None, method: str | None, *, retrain: bool, processes: int
) -> Trained:
    """Fit `method`, or else the recommended one."""
    if repeats is not None and not 1 <= repeats <= MAX_REPEATS:
        raise InputError(f"The number of repeats must be from 1 to {MAX_REPEATS}.")
    if has_model(cohort.condition):
        cohort = cohort.without(np.where(np.isnan(built_in_risk(cohort)), FITTED_SCORE, ""))
    choices = [one.name for one in runnable_methods(cohort, retrain) if not one.barred]
    if method and method not in choices:
        raise InputError(
            f"{method} cannot be saved for this table. Choose from {', '.join(choices)}."
        )
    condition = cohort.condition
    settings = Settings(repeats or usual_repeats(cohort.cases), threshold_for(cohort), retrain)
    update = compare_methods(cohort, settings, processes=processes)
    chosen = method or update.recommended
    content = fit_final(cohort, update, [chosen]).files[chosen].encode()
    figures = update.candidates[method].figures if method else update.figures
    return Trained(cohort, update, chosen, figures, SavedModel.of(content, condition))
