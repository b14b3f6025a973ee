"""What the systemic sclerosis topics share: the basis, the choice of model and number formats."""

import streamlit as st

from prognostica.components.methods.topic import choice, simulated
from prognostica.data.published import ssc as figures
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.wording import METRICS
from prognostica.models.papers.ssc import paper

EVIDENCE = simulated(f"{figures.PAPER.size} simulated patients")
NETWORK = "neural_network"
_MODELS = {"1": "Model 1: class II or above", "2": "Model 2: class III or above"}


def choose_model() -> int:
    """Which cut of WHO functional class joins the skin score."""
    return int(choice("Skin score with WHO functional class", _MODELS, "model"))


def define_metrics() -> None:
    """What each of the paper's measures means."""
    st.caption(" ".join(f"**{METRICS[m].label}.** {METRICS[m].meaning}" for m in paper.METRICS))


def written(estimate: Estimate, form: str = ".1%") -> str:
    """An estimate, with its interval if it has one."""
    return estimate.text(form).removesuffix(" (no interval)")
