"""What `validate` and `train` return: as a dictionary, as text, in a notebook and as figures."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from math import isnan
from textwrap import fill
from typing import TYPE_CHECKING, Any

import pandas as pd

from prognostica.models.metrics import wording
from prognostica.models.metrics.wording import METRICS
from prognostica.models.validation.validate import Validation

if TYPE_CHECKING:
    import plotly.graph_objects as go

    from prognostica.models.core.saved.model_file import SavedModel
    from prognostica.models.training.trained import Trained

_LINES_SHOWN = 5
_WIDTH = 88


@dataclass(frozen=True, repr=False)
class ValidationResult:
    """The measures of a column of risks, with an account of every row."""

    validation: Validation

    def to_dict(self) -> dict[str, Any]:
        """The keys of `validate --json`."""
        cohort, assessment = self.validation.cohort, self.validation.overall
        left_out = sum(cohort.left_out.values())
        return (
            assessment.summary().to_json()
            | {
                "rows": len(cohort) + left_out,
                "left_out": left_out,
                "left_out_reasons": cohort.left_out,
                "notes": self.validation.notes,
                "cautions": assessment.cautions,
                "conclusions": assessment.conclusions,
            }
            | self._compared()
        )

    def _compared(self) -> dict[str, Any]:
        """With several columns: each one's measures, and its paired tests against the first."""
        assessment, models = self.validation.overall, {}
        for name, summary in assessment.summaries().items():
            models[name] = figures = summary.to_json()
            tests = {} if name == assessment.first else assessment.comparisons(name)
            for metric, test in tests.items():
                keys = ("difference", "difference_low", "difference_high", "p")
                for key, number in zip(keys, (*test.difference, test.p), strict=True):
                    figures[f"{metric}_{key}"] = None if isnan(number) else number
        return {"models": models} if len(models) > 1 else {}

    def _comparison(self) -> list[str]:
        assessment, lines = self.validation.overall, []
        for name in list(assessment.risks)[1:]:
            lines += [
                f"{name}: {METRICS[metric].label} "
                f"{wording.figure_text(assessment.summary(name), metric)}, differing from "
                f"{assessment.first} by {test.difference.text('+.3f')}, p {wording.p_value(test.p)}"
                for metric, test in assessment.comparisons(name).items()
            ]
        return lines

    def to_frame(self) -> pd.DataFrame:
        """Each measure's `value`, and the `low` and `high` ends of its 95% interval."""
        summary = self.validation.overall.summary()
        names = wording.measured(summary)
        return pd.DataFrame([summary[name] for name in names], names)

    def figures(self) -> dict[str, go.Figure]:
        """The Plotly figures by name: roc, calibration, decision, distribution, kaplan_meier."""
        from prognostica.components.performance.overview import overview_charts

        return overview_charts(self.validation.overall)

    def __repr__(self) -> str:
        assessment = self.validation.overall
        summary, lines = assessment.summary(), self._account()
        for caution in assessment.cautions:
            lines += ["", fill(caution, _WIDTH)]
        flagging = f"Flagging a risk of {wording.threshold_text(summary.threshold)} or more"
        for title, metrics in (("Overall", wording.OVERALL), (flagging, wording.AT_THRESHOLD)):
            shown = wording.measured(summary, metrics)
            lines += ["", f"{title}, with 95% intervals"] if shown else []
            lines += [
                f"  {METRICS[metric].label:<29}{wording.figure_text(summary, metric)}"
                for metric in shown
            ]
        if compared := self._comparison():
            lines += ["", f"Those are for {assessment.first}. Paired comparisons:"]
            lines += [f"  {line}" for line in compared]
        if conclusions := assessment.conclusions:
            lines += ["", fill(" ".join(conclusions), _WIDTH)]
        return _for_terminal(lines)

    def _repr_html_(self) -> str:
        assessment = self.validation.overall
        summary = assessment.summary()
        at = f", at {wording.threshold_text(summary.threshold)}"
        rows = [
            (
                METRICS[name].label + at * (name in wording.AT_THRESHOLD),
                wording.figure_text(summary, name),
            )
            for name in wording.measured(summary)
        ]
        said = [" ".join(self._account()), *assessment.cautions, " ".join(assessment.conclusions)]
        return _html(said + self._comparison(), rows, ["Measure", "Result (95% interval)"])

    def _account(self) -> list[str]:
        cohort = self.validation.cohort
        rows = len(cohort) + sum(cohort.left_out.values())
        lines = [f"Used {len(cohort):,} of {rows:,} rows; {cohort.event.sum():,} had the outcome."]
        for reason, numbers in cohort.lines_left_out.items():
            more = ", ..." * (len(numbers) > _LINES_SHOWN)
            where = f"line{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:_LINES_SHOWN]))}"
            lines.append(f"Left out {len(numbers):,}: {reason} ({where}{more}).")
        return lines + self.validation.notes


@dataclass(frozen=True, repr=False)
class TrainingResult:
    """A comparison of methods, out of fold, and the model that was fitted after it."""

    trained: Trained
    notes: list[str]
    """How the table was read."""

    @property
    def model(self) -> SavedModel:
        """The fitted model, to score with or to `save`."""
        return self.trained.model

    def to_dict(self) -> dict[str, Any]:
        """The keys of `train --json`."""
        trained, cohort, update = self.trained, self.trained.cohort, self.trained.update
        return trained.figures | {
            "saved": trained.method,
            "recommended": update.recommended,
            "evidence": self.model.evidence.label,
            "inputs": list(self.model.load_model().inputs),
            "methods": {
                name: {"label": one.method.label, "can_be_chosen": not one.method.barred}
                | one.figures
                for name, one in update.candidates.items()
            },
            "cases": cohort.cases,
            "left_out": sum(cohort.left_out.values()),
            "left_out_reasons": cohort.left_out,
            "repeats": update.settings.repeats,
            "seed": update.settings.seed,
            "notes": self.notes,
            "cautions": trained.cautions,
        }

    def to_frame(self) -> pd.DataFrame:
        """Every method's measures, out of fold, a row for each."""
        return pd.DataFrame.from_dict(self.to_dict()["methods"], orient="index")

    def figures(self) -> dict[str, go.Figure]:
        """The Plotly figures of the recommendation beside the model that it started from."""
        from prognostica.components.performance.overview import overview_charts

        return overview_charts(self.trained.update.assessment(self.trained.cohort))

    def __repr__(self) -> str:
        trained = self.trained
        lines = [f"{step}: {count:,}" for step, count in trained.cohort.flow] + self.notes
        lines += ["", f"Out of fold, on {trained.cohort.basis}"]
        lines += [
            f"  {name:<19}{auc:<25}{brier:<7}{loss:<10}{note}".rstrip()
            for name, auc, brier, loss, note in [("--method", *_COMPARED[1:-1], ""), *trained.table]
        ]
        lines += ["", *(fill(text, _WIDTH) for text in self._advice())]
        lines += ["", f"Saved {trained.method}. {self.model.evidence.label}."]
        chosen = trained.figures is trained.update.figures
        lines.append(f"Out of fold{', allowing for the choice' * chosen}, with 95% intervals")
        lines += [f"  {label:<23}{text}" for label, text in trained.headline.items()]
        return _for_terminal(lines)

    def _repr_html_(self) -> str:
        trained = self.trained
        headline = "; ".join(f"{label} {text}" for label, text in trained.headline.items())
        fitted = f"Fitted {trained.method}. Out of fold, on {trained.cohort.basis}: {headline}."
        return _html([*self._advice(), fitted, " ".join(self.notes)], trained.table, _COMPARED)

    def _advice(self) -> list[str]:
        return [f"Recommendation: {self.trained.recommendation}", *self.trained.cautions]


_COMPARED = ("Method", "AUC (95% interval)", "Brier", "Log loss", "Note")


def _for_terminal(lines: list[str]) -> str:
    # A plain hyphen survives any terminal's encoding.
    return "\n".join(lines).replace("−", "-")


def _html(paragraphs: Iterable[str], rows: Sequence[Sequence[str]], headers: Sequence[str]) -> str:
    text = "".join(f"<p>{escape(paragraph)}</p>" for paragraph in paragraphs if paragraph)
    return text + str(pd.DataFrame(rows, columns=headers).to_html(index=False, border=0))
