"""The topics that rank features: trees, correlations, regressions and cosine similarity."""

from collections.abc import Iterable, Iterator

import pandas as pd
import streamlit as st

from prognostica.components.methods.charts import bar_chart, grid_chart, marked
from prognostica.components.methods.ibd_covid.sample import EVIDENCE, Sample, varied_sample
from prognostica.components.methods.topic import choice, explain_gap, introduce
from prognostica.components.plotting import show
from prognostica.data.published import ibd_covid as figures
from prognostica.models.papers.ibd_covid import associations, paper
from prognostica.models.papers.ibd_covid import registry as names
from prognostica.models.papers.ibd_covid.sampler import OUTCOMES

Rows = Iterator[tuple[str, str, str]]


def importance() -> None:
    """Extra-trees importance, and each feature's correlation with death."""
    introduce(
        "Which features matter most",
        EVIDENCE,
        "Extra trees are decision trees that split at random points. A feature's importance is "
        "its share of the sorting of outcomes that they achieve. Beside it is each feature's "
        "correlation with death, its levels numbered in the table's order.",
    )
    _importance()
    explain_gap(
        "This kind of importance favours features with many levels, which offer more ways to "
        "split, so those with two tend to come last in both analyses. Our medication table also "
        "flatters medication: patients on two drugs are counted twice, which leaves too few "
        "hospital stays for “other or none”.\n\n"
        "The paper does not say what it correlated. Over patients, a rare outcome cannot "
        "correlate strongly with anything. Over a feature's few levels, almost any trend does."
    )


def regression() -> None:
    """Linear and multinomial regression of the outcome on the features' ranks."""
    introduce(
        "Linear and multinomial regression",
        EVIDENCE,
        "Linear regression treats the outcome as a number: 0 for outpatient, 1 for recovered and "
        "2 for died. Multinomial regression keeps the three apart, and gives the odds of each "
        "against being an outpatient. Effects are for a rise of one standard deviation (SD) in "
        "a feature's rank.",
    )
    _regression()
    explain_gap(
        "The paper's coefficients are in a supplement that is not in hand, so only their order "
        "can be compared. Medications have no natural order, and the paper does not give the one "
        "that it used: that coefficient changes if the table's rows are shuffled.\n\n"
        "The paper keeps age and comorbidities in separate models, since older people have more "
        "illnesses. But the sampler links them only through the outcome, so the model with all "
        "features treats them as separate evidence and counts the same risk twice."
    )


def similarity() -> None:
    """Cosine similarity between medications and outcomes."""
    introduce(
        "Medications and outcomes",
        EVIDENCE,
        "Cosine similarity measures overlap. It is 0 if no one on a drug had an outcome, and 1 "
        "if those on the drug and those with the outcome are the same people.",
    )
    _similarity()
    explain_gap(
        "A common drug overlaps with every outcome, whatever it does. The second chart divides "
        "by the overlap that chance would give, which removes that but not differences in age "
        "or illness. Our table is an earlier snapshot with no row for TNF antagonists, and "
        "its thiopurine row gives no deaths, so it takes a share of those left over."
    )


@st.fragment
def _importance() -> None:
    if not (sample := varied_sample()):
        return
    shares = associations.tree_importance(sample.patients).sort_values(ascending=False)
    links = associations.correlations_with_death(sample.patients).loc[shares.index]
    left, right = st.columns(2, gap="large")
    with left:
        chart = bar_chart(shares.to_frame("Importance"), "Share of importance", sample.basis, ".0%")
        show(chart, "ibd_importance", "Each feature's importance to the extra trees")
    with right:
        table = links.set_axis(["Over patients", "Over levels (needs three)"], axis=1)
        chart = bar_chart(table, "Correlation with death", sample.basis)
        show(chart, "ibd_correlations", "Each feature's correlation with death")
    sample.compare(_importance_rows(shares, links))


def _importance_rows(shares: pd.Series, links: pd.DataFrame) -> Rows:
    yield "Most important", _listed(names.PRIMARY), _listed(shares.index[:3])
    yield "Least important", _listed(paper.LEAST_IMPORTANT), _listed(shares.index[-3:])
    strong, weak = f"Above {paper.CORRELATION_ABOVE}", "Largely uncorrelated"
    claims = {
        names.AGE: strong,
        names.COMORBIDITIES: strong,
        names.SMOKING: weak,
        names.ACTIVITY: weak,
    }
    for feature, claim in claims.items():
        ours = [f"{r:.2f} over {unit}" for unit, r in links.loc[feature].dropna().items()]
        yield f"{feature}: correlation with death", claim, ", ".join(ours)


@st.fragment
def _regression() -> None:
    if not (sample := varied_sample()):
        return
    features = sample.summary.features
    if not sample.own:
        models = {
            name: f"The paper's, with {name.lower()}" for name in (names.AGE, names.COMORBIDITIES)
        }
        added = choice("Model", models | {"all": "All features"}, "model")
        features = [added, *paper.REGRESSION_BASE] if added in models else features
    effects = associations.regressions(sample.patients, features)
    effects = effects.sort_values("linear", ascending=False)
    left, right = st.columns(2, gap="large")
    with left:
        chart = bar_chart(effects[["linear"]], "Linear: change in outcome per SD", sample.basis)
        show(chart, "ibd_linear", "The linear regression's coefficients")
    with right:
        odds = effects.drop(columns="linear")
        chart = bar_chart(odds, "Multinomial: odds ratio per SD", sample.basis, ".1f")
        show(marked(chart, 1), "ibd_multinomial", "The multinomial regression's odds ratios")
    sample.compare(_regression_rows(sample))


def _regression_rows(sample: Sample) -> Rows:
    for added in (names.AGE, names.COMORBIDITIES):
        effects = associations.regressions(sample.patients, [added, *paper.REGRESSION_BASE])
        order = effects["linear"].sort_values(ascending=False)
        yield (
            f"Linear coefficients with {added.lower()}, largest first",
            _listed([added, names.ACTIVITY, names.TYPE]),
            _listed(f"{feature} {value:.2f}" for feature, value in order.items()),
        )


@st.fragment
def _similarity() -> None:
    if not (sample := varied_sample()):
        return
    features = sample.summary.features
    first = next((name for name in features if "medic" in name.lower()), features[0])
    feature = sample.choose("Feature", features, "feature", first, width=320)
    cosine, chance = associations.cosine_similarity(sample.patients, feature)
    panels = {"Cosine similarity": cosine, "As a multiple of chance": cosine / chance}
    for column, (title, table) in zip(st.columns(2, gap="large"), panels.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            show(grid_chart(table, sample.basis), f"ibd_{title}", f"{title}, by level and outcome")
    sample.compare(_similarity_rows(sample))


def _similarity_rows(sample: Sample) -> Rows:
    cosine, chance = associations.cosine_similarity(sample.patients, names.MEDICATION)
    for outcome, published in zip(OUTCOMES, paper.ASA_COSINES, strict=True):
        ours, expected = cosine.loc[names.ASA, outcome], chance.loc[names.ASA, outcome]
        yield (
            f"5-ASA with “{outcome.lower()}”",
            f"{published:g}",
            f"{ours:.2f} ({expected:.2f} by chance)",
        )
    cases = "{:,} with Crohn's disease and {:,} with colitis".format(*paper.CASES)
    yield "Cases behind the table", cases, f"{figures.BRENNER.size}"


def _listed(features: Iterable[str]) -> str:
    first, *rest = features
    return ", ".join([first, *(name if name[1].isupper() else name.lower() for name in rest)])
