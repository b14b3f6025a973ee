"""The Methods page's opening: each paper's claim, what we found, and the way in."""

from typing import NamedTuple

import streamlit as st

from prognostica.components.frame import evidence_html
from prognostica.components.loading import shared
from prognostica.components.methods.topic import real, simulated
from prognostica.components.navigation import tool
from prognostica.data.published import hemaclass
from prognostica.data.store import read_frame, read_json
from prognostica.models.core.model import Evidence
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.papers.ibd_covid import paper as ibd
from prognostica.models.papers.joint_damage import paper as joint
from prognostica.models.papers.ssc import paper as ssc


class Card(NamedTuple):
    """One paper. `evidence` is the basis of our finding, and `topic` is where it is shown."""

    paper: str
    topic: str
    claim: str
    finding: str
    evidence: Evidence


def section() -> None:
    """A card for each paper, then the lessons."""
    cards = shared(_cards)
    for pair in (cards[:2], cards[2:]):
        for column, card in zip(st.columns(2, border=True), pair, strict=True):
            with column, st.container(gap="xsmall"):
                st.header(card.paper, anchor=False)
                st.markdown(f"**The claim.** {card.claim}  \n**We found.** {card.finding}")
                with st.container(horizontal=True, vertical_alignment="center"):
                    st.html(evidence_html(card.evidence), width="content")
                    _link(card.topic, card.paper, card.topic)
    st.header("Two lessons", anchor=False)
    _link("Leakage: how a test gives its answers away", "Two lessons", "Leakage")
    _link("Resampling: how it inflates every risk", "Two lessons", "Resampling and calibration")


def _link(label: str, paper: str, topic: str) -> None:
    view = {"paper": paper, "topic": topic}
    st.page_link(tool("methods"), label=label, icon=":material/arrow_forward:", query_params=view)


def _cards() -> list[Card]:
    return [_hemaclass(), _joint_damage(), _sclerosis(), _ibd()]


def _hemaclass() -> Card:
    strict = read_json("methods-hemaclass-classifiers", "results.json")["protocols"]["residues"]
    accuracy = [best["accuracy"] for best in strict["kappa"].values()]
    low, high = hemaclass.ACCURACY
    return Card(
        "Hema-Class",
        "Six classifiers",
        "The structure of factor VIII tells severe haemophilia A from milder disease, with "
        f"{low:.0%} to {high:.0%} accuracy.",
        f"At residues unseen in training, {min(accuracy):.0%} to {max(accuracy):.0%}. Always "
        f"saying “not severe” scores {1 - strict['severe'] / strict['n']:.0%}.",
        real("Real patients"),
    )


def _joint_damage() -> Card:
    results = read_json("methods-joint-damage-results", "results.json")
    ours = Estimate(*results["random_forest"]["test"]["auc"])
    return Card(
        "Joint damage",
        "An honest interval",
        "A random forest detects joint damage in mild haemophilia A, with an AUC of "
        f"{joint.FOREST['auc'].text('.3g')}.",
        "That interval is too narrow for so few patients. A simulated study of the same size "
        f"gives {ours.text('.2f')}.",
        simulated(),
    )


def _sclerosis() -> Card:
    aucs = read_frame("methods-ssc-splits", "aucs.parquet")
    network = Estimate(*aucs["neural_network"].quantile([0.5, 0.025, 0.975]))
    return Card(
        "Systemic sclerosis",
        "One split among many",
        "A small neural network predicts early death from the skin score and breathlessness, "
        f"with an AUC of {ssc.TABLE_4[1]['auc'].value:.3f}.",
        f"The luck of the split matters: 95% of {len(aucs)} splits give {network.low:.2f} to "
        f"{network.high:.2f}. The median is {network.value:.2f}, and logistic regression's "
        f"{aucs['logistic'].median():.2f}.",
        simulated(),
    )


def _ibd() -> Card:
    scores = read_frame("methods-ibd-classifiers", "scores.parquet")
    accuracy = scores[scores["features"] == "primary"].set_index("algorithm")["accuracy"]
    models = accuracy.drop("always_outpatient", errors="ignore")
    baseline = scores.loc[scores["algorithm"] == "always_outpatient", "accuracy"].iloc[0]
    return Card(
        "COVID-19 in IBD",
        "Six classifiers",
        "Age, medication and comorbidities predict the outcome of COVID-19 with about "
        f"{ibd.ACCURACY:.0%} accuracy, in patients drawn from a summary table.",
        f"On an earlier table of the same registry, {models.min():.0%} to {models.max():.0%}. "
        f"Always saying “outpatient” scores {baseline:.0%}.",
        simulated(),
    )
