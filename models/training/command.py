"""`prognostica train`: from a table on disk to a model file."""

import os
from dataclasses import dataclass
from pathlib import Path
from textwrap import fill

from prognostica.data.columns import match_columns, match_notes, unread_columns
from prognostica.data.errors import InputError
from prognostica.data.files import check_destination, write_file
from prognostica.data.tables import read_file
from prognostica.models.conditions import get_condition
from prognostica.models.core.condition import Numbering
from prognostica.models.core.model import RiskModel
from prognostica.models.core.saved.model_file import load_model
from prognostica.models.core.scoring import read_rows
from prognostica.models.core.stored import Data
from prognostica.models.metrics.wording import METRICS
from prognostica.models.training import wording
from prognostica.models.training.comparison import compare_methods, fit_final
from prognostica.models.training.methods import available_methods
from prognostica.models.training.update import (
    MAX_REPEATS,
    Figures,
    Settings,
    Update,
    estimate,
    usual_repeats,
    usual_threshold,
)
from prognostica.models.validation.cohort import Cohort, cohort_fields, select_cohort

_MAX_PROCESSES = 8


@dataclass(frozen=True)
class Trained:
    """A comparison, and the model saved from it."""

    cohort: Cohort
    update: Update
    saved: str
    figures: Figures
    """Out of fold, for the way in which the saved model was arrived at."""
    model: RiskModel
    notes: list[str]

    def to_json(self) -> Data:
        """The figures, then every method's, the counts of rows and the settings."""
        return self.figures | {
            "saved": self.saved,
            "recommended": self.update.recommended,
            "evidence": self.model.evidence.label,
            "inputs": self.model.inputs,
            "methods": {
                name: {"label": one.method.label, "can_be_chosen": not one.method.barred}
                | one.figures
                for name, one in self.update.candidates.items()
            },
            "cases": self.cohort.cases,
            "left_out": sum(self.cohort.left_out.values()),
            "left_out_reasons": self.cohort.left_out,
            "repeats": self.update.settings.repeats,
            "seed": self.update.settings.seed,
            "notes": self.notes,
            "cautions": wording.cautions(self.cohort, self.update),
        }

    def to_text(self) -> str:
        """A report to read in a terminal."""
        lines = [f"{step}: {count:,}" for step, count in self.cohort.flow] + self.notes
        lines += ["", f"Out of fold, on {self.cohort.basis}"]
        lines.append(f"  {'--method':<19}{'AUC (95% interval)':<25}{'Brier':<7}Log loss")
        for name, one in self.update.candidates.items():
            lines.append(
                f"  {name:<19}{estimate(one.figures, 'auc').text('.3f'):<25}"
                f"{one.figures['brier']:<7.3f}{one.figures['log_loss']:<10.3f}"
                f"{wording.note(self.update, name)}".rstrip()
            )
        lines += ["", fill(f"Recommendation: {wording.recommendation(self.update)}", 88)]
        lines += [fill(caution, 88) for caution in wording.cautions(self.cohort, self.update)]
        lines += ["", f"Saved {self.saved}. {self.model.evidence.label}."]
        chosen = self.figures is self.update.figures
        lines.append(f"Out of fold{', allowing for the choice' * chosen}, with 95% intervals")
        for metric in wording.COMPARED:
            label, form, _ = METRICS[metric]
            lines.append(f"  {label:<23}{estimate(self.figures, metric).text(form)}")
        return "\n".join(lines).replace("−", "-")


def train_file(
    condition_name: str,
    path: Path,
    output: Path,
    *,
    repeats: int | None = None,
    method: str | None = None,
    retrain: bool = True,
    numbering: Numbering = None,
) -> Trained:
    """Compare the methods and save one. `output` is untouched until the model is complete."""
    if repeats is not None and not 1 <= repeats <= MAX_REPEATS:
        raise InputError(f"The number of repeats must be from 1 to {MAX_REPEATS}.")
    check_destination(output, path)
    condition = get_condition(condition_name)
    fields = cohort_fields(condition)
    table = read_file(path, fields)
    headers = list(table.cells.columns)
    match = match_columns(headers, fields)
    cohort = select_cohort(condition, table, match, read_rows(condition, table, match, numbering))
    choices = [one.name for one in available_methods(cohort, retrain) if not one.barred]
    if method and method not in choices:
        raise InputError(
            f"{method} cannot be saved for this table. Choose from {', '.join(choices)}."
        )

    settings = Settings(repeats or usual_repeats(cohort.cases), usual_threshold(condition), retrain)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    update = compare_methods(cohort, settings, processes=min(cores or 1, _MAX_PROCESSES))
    saved = method or update.recommended
    content = fit_final(cohort, update, [saved]).files[saved].encode()
    write_file(output, content)

    notes = [*table.notes, *match_notes(headers, fields, match)]
    if ignored := unread_columns(headers, fields, match):
        notes.append(f"Columns not used: {', '.join(ignored)}.")
    figures = update.candidates[method].figures if method else update.figures
    return Trained(cohort, update, saved, figures, load_model(content, condition), notes)
