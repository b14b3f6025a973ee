"""The tables that the page and the report share, as HTML. All text is escaped."""

from collections.abc import Mapping
from math import isnan

from prognostica.components.performance.tables import Cell, metric_cell, table_html, tiles_html
from prognostica.models.core.saved.case_mix import FEWEST
from prognostica.models.metrics.summary import Summary
from prognostica.models.metrics.wording import METRICS
from prognostica.models.training import wording
from prognostica.models.training.update import Update, estimate
from prognostica.models.validation.cohort import LOST, Cohort
from prognostica.models.validation.subgroups import case_mix

_BY_SUBGROUP = ("auc", "observed_expected", "calibration_slope", "brier")
_FEW = 10


def flow_html(cohort: Cohort, *, to_share: bool = False) -> str:
    """What became of the table's rows."""
    rows = [(step, f"{count:,}") for step, count in cohort.flow]
    if to_share and cohort.count_patients(cohort.lost) < FEWEST:
        rows = [row for row in rows if row[0] != LOST]
    return table_html(["Rows", "Number"], rows, "The flow of rows")


def case_mix_html(cohort: Cohort, study_average: float) -> str:
    """The cohort beside the study behind the built-in model."""
    headers = ["Characteristic", "Your table", "Blank", "The study"]
    return table_html(headers, case_mix(cohort, study_average), f"Case mix of {cohort.basis}")


def subgroups_html(label: str, summaries: Mapping[str, Summary], caption: str) -> str:
    """One model's metrics in each subgroup."""
    rows: list[list[Cell]] = []
    for name, summary in summaries.items():
        rarer = min(summary.events, summary.others)
        rows.append(
            [
                name,
                f"{summary.events:,} of {summary.n:,}",
                *(metric_cell(summary, metric) for metric in _BY_SUBGROUP),
                "Followed too briefly"
                if summary.lost and isnan(summary["event_rate"].value)
                else "Only one outcome seen"
                if not rarer
                else "Too few to judge"
                if rarer < _FEW
                else "",
            ]
        )
    headers = [label, "With the outcome", *(METRICS[m].label for m in _BY_SUBGROUP), "Note"]
    return table_html(headers, rows, f"Subgroups by {label}. {caption}")


def comparison_html(cohort: Cohort, update: Update) -> str:
    """Every method's out-of-fold figures."""
    rows: list[list[Cell]] = [
        [
            one.method.label,
            *((estimate(one.figures, metric), METRICS[metric].form) for metric in wording.COMPARED),
            f"{one.figures['log_loss']:.3f}",
            wording.note(update, name),
        ]
        for name, one in update.candidates.items()
    ]
    headers = ["Method", *(METRICS[m].label for m in wording.COMPARED), "Log loss", "Note"]
    return table_html(
        headers, rows, f"Methods compared out of fold, on {cohort.basis}; 95% intervals"
    )


def expected_html(update: Update) -> str:
    """The headline figures of following the recommendation."""
    return tiles_html({metric: estimate(update.figures, metric) for metric in wording.COMPARED})
