"""The topics on the five algorithms: their metrics, curves, cut-off and radar charts."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from prognostica.components import address, palette
from prognostica.components.loading import shared
from prognostica.components.methods.charts import marked
from prognostica.components.methods.joint_damage.common import EVIDENCE, FOREST, built
from prognostica.components.methods.topic import beside, choice, explain_gap, introduce, text_table
from prognostica.components.performance import charts
from prognostica.components.plotting import show
from prognostica.data.published import joint_damage as figures
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.thresholds import threshold_metrics
from prognostica.models.metrics.wording import METRICS
from prognostica.models.papers.joint_damage import paper
from prognostica.models.papers.joint_damage.protocol import FOLDS, REPEATS, TRAINING_REPEATS, TREES
from prognostica.models.papers.joint_damage.results import RESAMPLES, load_run, pooled
from prognostica.models.training.algorithms import ALGORITHMS

_METRICS = (
    *("auc", "accuracy", "sensitivity", "specificity", "precision", "f1", "mcc", "kappa", "youden"),
    *("brier", "calibration_slope", "calibration_intercept"),
)
_SETTINGS = {
    "C": "cost",
    "max_depth": "depth",
    "min_samples_leaf": "smallest leaf",
    "n_neighbors": "neighbours",
}
_ABSENT = "Not in hand"
_CURVES = {
    "ROC curves": charts.roc_chart,
    "Precision and recall": charts.precision_recall_chart,
    "Calibration": charts.calibration_chart,
}


def comparison() -> None:
    """Every metric of the five algorithms, and their curves."""
    introduce(
        "The forest against four rivals",
        EVIDENCE,
        f"A random forest of {TREES} trees, with the paper's final settings, meets a support "
        "vector machine (SVM), a decision tree, naive Bayes and nearest neighbours. Their "
        "settings are tuned in inner folds. "
        f"Each patient is held out {REPEATS} times in {FOLDS}-fold cross-validation. "
        f"The 95% intervals come from {RESAMPLES:,} bootstrap resamples of the patients.",
    )
    results = built("results", "results")
    aucs = pd.Series({name: result["test"]["auc"][0] for name, result in results.items()})
    lead = 100 * (aucs[FOREST] - aucs.drop(FOREST))
    left, right = st.columns(2, gap="large")
    with left:
        beside(
            [
                *(
                    (METRICS[name].label, _published(name), _ours(FOREST, name))
                    for name in _METRICS
                ),
                (
                    "DYI, a variant of Youden's index",
                    paper.DYI.text(".1%"),
                    "Its formula is not in hand",
                ),
                (
                    "Lead over the rivals, in points",
                    " to ".join(f"{100 * points:.1f}" for points in paper.LEAD_OVER_RIVALS),
                    f"{lead.min():.1f} to {lead.max():.1f} of AUC".replace("-", "−"),
                ),
            ],
            ours=("Our forest",),
        )
    with right:
        _curves()
    fresh, claimed = np.array(built("replication", "aucs")), paper.FOREST["auc"].value
    forest = Estimate(*results[FOREST]["test"]["auc"])
    explain_gap(
        "Our patients hold only the signal that the published summaries imply: overlapping "
        "thrombin results and an effect of age. The real ones may hold more, in patterns that "
        f"medians cannot show. Luck matters too. Over {len(fresh)} fresh simulated studies the "
        f"forest's median AUC was {np.median(fresh):.2f}, against {forest.value:.2f} in this one, "
        f"and {np.sum(fresh >= claimed)} reached the paper's {claimed}. The paper has no outside "
        "cohort to confirm its figure.\n\n"
        f"The five AUCs here span {np.ptp(aucs):.2f}, while the forest's interval alone spans "
        f"{forest.high - forest.low:.2f}. A study this small is a poor judge between algorithms."
    )
    st.subheader("All five, on simulated patients", anchor=False)
    table = {
        ALGORITHMS[name].label: [_ours(name, metric) for metric in _METRICS] for name in results
    }
    labels = [METRICS[metric].label for metric in _METRICS]
    text_table(pd.DataFrame({"Measure": labels} | table), "Every metric of the five algorithms")
    tuned = [
        f"{ALGORITHMS[name].label}: "
        + ", ".join(f"{_SETTINGS.get(key, key)} {value:g}" for key, value in chosen.items())
        for name, chosen in built("protocol", "settings").items()
        if chosen
    ]
    st.caption(f"Settings that tuning chose most often. {'. '.join(tuned)}.")
    with st.expander("What each measure means"):
        st.markdown("\n".join(f"- **{METRICS[m].label}.** {METRICS[m].meaning}" for m in _METRICS))


def cut_off() -> None:
    """The threshold that maximises Youden's index, and any other."""
    introduce(
        "Youden's cut-off",
        EVIDENCE,
        "A risk becomes a yes or no at a cut-off. The paper takes the one with the highest "
        "Youden's index: sensitivity (the share of those with damage who are flagged) plus "
        "specificity (the share of the others who are not), less 1.",
    )
    _threshold()
    result = built("results", "results")[FOREST]
    explain_gap(
        "The paper chooses its cut-off on the same held-out risks that it then scores, which "
        f"flatters the result. Chosen that way, our forest is {result['test']['accuracy'][0]:.1%} "
        f"accurate. Judging each fold at the cut-off that the other folds suggest gives "
        f"{result['blind_accuracy']:.1%}.\n\n"
        "Youden's index also takes no account of what each mistake costs. If missed damage "
        "matters more than a needless scan, a lower cut-off serves better.",
        "What to notice",
    )


def radars() -> None:
    """The paper's two radar charts."""
    introduce(
        "Training and test, side by side",
        EVIDENCE,
        "Each spoke is a metric, from 0 at the centre to 1 at the rim. The first chart scores "
        "each model on the patients whom it learnt from, and the second on those held out. Each "
        "algorithm is at its own Youden cut-off.",
    )
    results = built("results", "results")
    phases = {
        "Training": {name: result["training"] for name, result in results.items()},
        "Test": {
            name: {k: v[0] for k, v in result["test"].items()} for name, result in results.items()
        },
    }
    for column, (phase, values) in zip(st.columns(2, gap="large"), phases.items(), strict=True):
        named = {ALGORITHMS[name].label: metrics for name, metrics in values.items()}
        with column:
            chart = charts.radar_chart(named, f"{phase}: {EVIDENCE.label}", None)
            show(chart, f"joint_radar_{phase}", f"{phase} metrics of the five algorithms")
    training, test = (values[FOREST]["auc"] for values in phases.values())
    beside(
        [
            (
                "The forest's AUC, training to test",
                f"A minimal fall, to {paper.FOREST['auc'].value}",
                f"{training:.2f} to {test:.2f}",
            )
        ]
    )
    rows = [
        {"Training, then test": ALGORITHMS[name].label, "Cut-off": f"{result['cut_off']:.0%}"}
        | {
            title: ", ".join(f"{values[name][axis]:.2f}" for values in phases.values())
            for axis, title in charts.RADAR_AXES.items()
        }
        for name, result in results.items()
    ]
    text_table(pd.DataFrame(rows), "The values on both radar charts")
    st.caption(
        "MCC is the Matthews correlation. "
        f"Training values are from the first {TRAINING_REPEATS} repeats."
    )
    explain_gap(
        "A forest whose trees grow without limit remembers its training patients, so its training "
        "outline lies at the rim whatever the data. Only the test chart says anything about new "
        "patients. The paper's charts start at 60%, which magnifies the gaps between algorithms. "
        "Ours start at 0."
    )


@st.fragment
def _curves() -> None:
    title = choice("Curves", {title: title for title in _CURVES}, "curves")
    show(shared(_curve_chart, title), "joint_curve", f"{title} of the five algorithms")
    st.caption("The band is the forest's 95% interval.")


def _curve_chart(title: str) -> go.Figure:
    run = shared(load_run)
    rows = [pooled(run["outcome"], risks) for risks in run["held_out"]]
    risks = {
        ALGORITHMS[name].label: row[1] for name, row in zip(run["algorithms"], rows, strict=True)
    }
    outcome, _, patient = rows[0]
    return _CURVES[title](outcome, risks, EVIDENCE.label, groups=patient).update_layout(height=480)


@st.fragment
def _threshold() -> None:
    run, best = shared(load_run), built("results", "results")[FOREST]["cut_off"]
    outcome, risk, _ = pooled(
        run["outcome"], run["held_out"][list(run["algorithms"]).index(FOREST)]
    )
    label = "Your cut-off for the forest"
    chosen = address.number(st.slider, label, 1, 99, 50, "cutoff", format="%d%%", width=320) / 100
    metrics = [threshold_metrics(outcome, risk, threshold) for threshold in (best, chosen)]
    left, right = st.columns(2, gap="large")
    with left:
        chart = charts.threshold_chart(outcome, risk, EVIDENCE.label, figures.PAPER.size)
        chart = marked(chart, chosen).add_vline(best, line={"color": palette.NEUTRAL, "width": 1.5})
        show(chart, "joint_threshold", "Sensitivity and specificity at every cut-off")
        st.caption("The solid upright line is Youden's cut-off, and the dashed one is yours.")
    with right:
        rows = [
            (
                METRICS[name].label,
                format(paper.FOREST[name].value, METRICS[name].form)
                if name in paper.FOREST
                else _ABSENT,
                *(
                    Estimate(values[name]).text(METRICS[name].form).removesuffix(" (no interval)")
                    for values in metrics
                ),
            )
            for name in _METRICS
            if name in metrics[0]
        ]
        beside(rows, ours=(f"At Youden's {best:.0%}", f"At your {chosen:.0%}"))


def _ours(algorithm: str, metric: str) -> str:
    return Estimate(*built("results", "results")[algorithm]["test"][metric]).text(
        METRICS[metric].form
    )


def _published(metric: str) -> str:
    if metric not in paper.FOREST:
        return _ABSENT
    form = ".1%" if METRICS[metric].form.endswith("%") else "g"
    return paper.FOREST[metric].text(form).removesuffix(" (no interval)")
