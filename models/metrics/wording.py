"""Metrics in words: their names and meanings, and what can and cannot be concluded."""

from collections.abc import Iterable
from math import isnan
from typing import NamedTuple

from prognostica.models.metrics.follow_up import FollowUp
from prognostica.models.metrics.summary import FEWEST_RESAMPLES, OF_RANKS, Summary

_TOO_FEW = 10
_ENOUGH = 100


class Metric(NamedTuple):
    """How a metric is shown."""

    label: str
    form: str
    meaning: str


METRICS = {
    "event_rate": Metric("Share with the outcome", ".1%", "How common the outcome was."),
    "auc": Metric(
        "AUC",
        ".3f",
        "Area under the ROC curve: how often someone with the outcome has a higher risk than "
        "someone without. 0.5 is chance and 1 is perfect.",
    ),
    "c_index": Metric(
        "Harrell's C",
        ".3f",
        "How often, of two patients, the first to have the outcome has the higher risk. "
        "Follow-up is cut at the horizon.",
    ),
    "average_precision": Metric(
        "Average precision",
        ".2f",
        "Area under the precision-recall curve. Chance is the share with the outcome.",
    ),
    "brier": Metric("Brier score", ".3f", "Mean squared error of the risks. Lower is better."),
    "scaled_brier": Metric(
        "Scaled Brier score",
        ".2f",
        "0 is no better than giving everyone the average; 1 is perfect.",
    ),
    "calibration_slope": Metric(
        "Calibration slope",
        ".2f",
        "Ideally 1. Under 1 the risks are too extreme, and over 1 too cautious.",
    ),
    "calibration_intercept": Metric(
        "Calibration intercept",
        ".2f",
        "Ideally 0. Under 0 the risks are too high overall, and over 0 too low.",
    ),
    "observed_expected": Metric(
        "Observed / expected", ".2f", "Outcomes seen for each one predicted. Ideally 1."
    ),
    "sensitivity": Metric("Sensitivity", ".0%", "Of those with the outcome, the share flagged."),
    "specificity": Metric("Specificity", ".0%", "Of those without it, the share not flagged."),
    "precision": Metric("Precision", ".0%", "Of those flagged, the share with the outcome."),
    "npv": Metric(
        "Negative predictive value", ".0%", "Of those not flagged, the share without the outcome."
    ),
    "accuracy": Metric("Accuracy", ".0%", "The share of everyone classed correctly."),
    "f1": Metric("F1 score", ".2f", "The harmonic mean of sensitivity and precision."),
    "mcc": Metric(
        "Matthews correlation", ".2f", "Correlation of the flag with the outcome. 0 is chance."
    ),
    "kappa": Metric("Cohen's kappa", ".2f", "Agreement of flag and outcome beyond chance."),
    "youden": Metric("Youden's index", ".2f", "Sensitivity plus specificity, less 1."),
    "net_benefit": Metric(
        "Net benefit",
        ".3f",
        "True flags per person, less false ones weighted by the threshold's odds.",
    ),
    "net_benefit_all": Metric(
        "Net benefit of flagging all", ".3f", "A useful model beats both this and 0."
    ),
}
OVERALL = tuple(METRICS)[: list(METRICS).index("sensitivity")]
AT_THRESHOLD = tuple(METRICS)[len(OVERALL) :]


def measured(summary: Summary, metrics: Iterable[str] = METRICS) -> list[str]:
    """Those of the metrics that apply to this kind of outcome and risk."""
    return [
        metric
        for metric in metrics
        if metric in summary.estimates and (summary.probabilities or metric in OF_RANKS)
    ]


def follow_up_method(follow_up: FollowUp) -> str:
    """How censoring was allowed for, and what that assumes."""
    entry = " A patient who was first seen later counts from then." * follow_up.delayed
    return (
        f"Figures are at {follow_up.horizon_text}. Each patient counts for the time that they were "
        "seen: the share with the outcome is Kaplan-Meier's and the AUC is Uno's."
        f"{entry} This assumes that being lost is unrelated to risk. Competing risks are not "
        "handled: where another event can prevent the outcome, its risk is overstated."
    )


def figure_text(summary: Summary, metric: str) -> str:
    """One metric with its interval."""
    return summary[metric].text(METRICS[metric].form)


def threshold_text(threshold: float) -> str:
    """A threshold as a percentage, with decimals only if it has them."""
    return f"{threshold * 100:.4g}%"


def p_value(p: float) -> str:
    """As a table shows it."""
    return "–" if isnan(p) else "<0.001" if p < 0.001 else f"{p:.3f}"


def cautions(summary: Summary) -> list[str]:
    """Why figures are missing or rough."""
    n, events, counts = summary.n, summary.events, summary.counts
    if events in (0, n):
        return [
            f"{'Everyone' if events else 'No one'} here had the outcome, so there is no telling "
            "how well the risks separate those with it from those without. Only the average "
            "risk can be set against the share observed."
        ]
    notes = [] if summary.study_size else _size_cautions(events, summary.others)
    wrong = counts.events[counts.risk == 0].sum() + counts.others[counts.risk == 1].sum()
    if not summary.probabilities:
        notes.append(
            "These values are a score or a marker, since they do not run from 0 to 1, so only "
            "their ranking is measured. If they are percentages, put % in the column's header."
        )
    elif len(counts.risk) == 1:
        notes.append(
            "Everyone has the same risk, so it separates no one: the AUC is 0.5 by definition "
            "and there is no calibration slope."
        )
    elif wrong:
        where = "" if summary.lost else f" in {wrong:,.0f} of {n:,} rows"
        notes.append(
            f"A risk of exactly 0 or 1 proved wrong{where}, so the "
            "calibration slope and intercept cannot be estimated. If the risks were rounded, "
            "use the unrounded ones."
        )
    elif set(counts.risk[:3]) == {0, 1}:
        notes.append("Every risk is 0 or 1. These are verdicts, which have no calibration slope.")
    elif isnan(summary["calibration_slope"].value):
        notes.append(
            "The risks of those with and without the outcome do not overlap enough for a "
            "calibration slope. That happens by chance in small samples; in a large one, check "
            "that the risk was not worked out from the outcome."
        )
    if summary.resamples < FEWEST_RESAMPLES:
        notes.append(f"Bootstrap intervals need at least {FEWEST_RESAMPLES} resamples.")
    return notes


def conclusions(summary: Summary) -> list[str]:
    """What the intervals support. With very few outcomes, nothing."""
    if min(summary.events, summary.others) < _TOO_FEW or isnan(summary["auc"].low):
        return []
    verdicts = (
        (
            summary["auc"],
            0.5,
            "The risks run backwards: check that they are risks of this outcome, not of its "
            "opposite.",
            "The risks have not been shown to rank better than chance.",
            "The risks rank better than chance.",
        ),
        (
            summary["observed_expected"],
            1,
            "They are too high on average.",
            "Their average is compatible with what was observed.",
            "They are too low on average.",
        ),
        (
            summary["calibration_slope"],
            1,
            "They are too extreme: the high ones too high, or the low ones too low.",
            "There is no clear sign that they are too extreme or too cautious.",
            "They are too cautious: the true risks differ more than they do.",
        ),
    )
    sentences = [
        below if estimate.high < ideal else above if estimate.low > ideal else compatible
        for estimate, ideal, below, compatible, above in verdicts
        if not isnan(estimate.low)
    ]
    # Calibration means little for risks that run backwards.
    return sentences[:1] if summary["auc"].high < 0.5 else sentences


def _size_cautions(events: int, others: int) -> list[str]:
    scarce = f"Only {min(events, others)} {'had' if events <= others else 'did not have'}"
    if min(events, others) < _TOO_FEW:
        return [
            f"{scarce} the outcome: too few to conclude that the risks are good or bad. The "
            "figures describe these rows alone, and bootstrap intervals may be too narrow."
        ]
    if min(events, others) < _ENOUGH:
        return [
            f"{scarce} the outcome. That can reveal a gross failure, but confirming calibration "
            f"or choosing between similar models takes about {_ENOUGH} with it and {_ENOUGH} "
            "without. Go by the intervals."
        ]
    return []
