"""The flow diagram: who was studied, and what was done to their data in what order."""

import streamlit as st

from prognostica.components import palette
from prognostica.components.methods.joint_damage.common import EVIDENCE
from prognostica.components.methods.topic import beside, explain_gap, introduce
from prognostica.data.published import joint_damage as figures
from prognostica.models.papers.joint_damage import paper
from prognostica.models.papers.joint_damage.protocol import FOLDS, IMPUTATIONS, REPEATS, TREES
from prognostica.models.papers.joint_damage.results import RESAMPLES
from prognostica.models.papers.joint_damage.study import MOST_MISSING, PREDICTORS, SIZE
from prognostica.models.papers.typical import CANDIDATES


def topic() -> None:
    """The study's steps, and where ours depart from them."""
    introduce(
        "Flow of the study",
        EVIDENCE,
        "The paper asks whether routine findings can tell who with mild or moderate haemophilia A "
        "has joint damage on ultrasound. Its patients were not released, so every topic here runs "
        "its methods on a simulated study of the same size.",
    )
    left, right = st.columns(2, gap="large")
    left.graphviz_chart(_diagram(), alt="The steps from recruitment to the reported metrics")
    damage, joints = figures.DAMAGE.events, figures.TARGET_JOINT.events
    with right:
        beside(
            [
                ("Patients", f"{SIZE} real, with {paper.JOINTS} joints", f"{SIZE} simulated"),
                ("With damage, and with a target joint", *[f"{damage} and {joints}"] * 2),
                (
                    "Missing values",
                    f"At most {MOST_MISSING:.0%} of any variable",
                    f"{int(MOST_MISSING * SIZE)} patients for each laboratory value, at random",
                ),
                (
                    "Forest",
                    f"{TREES} trees",
                    f"{TREES} trees, {TREES // IMPUTATIONS} on each imputation",
                ),
                ("Tuning", "Nested; grids not given", "Nested, once in each fold; our own grids"),
            ]
        )
        explain_gap(
            "The simulated patients follow the paper's medians and correlations, with the effect "
            f"of age from another cohort. Of {CANDIDATES} simulated studies we use the most "
            "ordinary, judged by how each predictor goes with damage and not by any model's "
            "score. They show how the methods behave. They cannot confirm or refute what the "
            "real patients showed.\n\n"
            "The paper's own diagram is in a supplement that is not in hand. This one follows its "
            "text, with the number recruited from a companion paper on what appear to be the same "
            "patients.",
            "What the simulation can show",
        )


def _diagram() -> str:
    damage = figures.DAMAGE.events
    steps = {
        "recruited": f"{paper.RECRUITED} recruited: males of 12 or over,\nnever on prophylaxis",
        "analysed": f"{SIZE} analysed (simulated here),\n{damage} of them with damage",
        "predictors": f"{len(PREDICTORS)} predictors: age, target joint,\n"
        "FVIII and thrombin generation",
        "split": f"Split into {FOLDS} folds, {REPEATS} times over",
        "prepare": f"Training folds only: winsorise,\nimpute {IMPUTATIONS} times, scale, SMOTE",
        "train": "Tune in inner folds,\nthen train five algorithms",
        "test": "Held-out fold",
        "score": "Risks for the held-out patients",
        "report": f"Youden's cut-off and the metrics,\nwith {RESAMPLES:,} bootstrap resamples",
    }
    nodes = "; ".join(f'{name} [label="{text}"]' for name, text in steps.items()).replace(
        "\n", r"\n"
    )
    return (
        'digraph { bgcolor="transparent"; ranksep=0.25; '
        'node [shape=box, style="rounded,filled", fillcolor="#EEF4F5", fontcolor="#1C2A31", '
        f'color="{palette.PRIMARY}", fontname="Helvetica", fontsize=11, margin="0.15,0.08"]; '
        f'edge [color="{palette.NEUTRAL}", arrowsize=0.7]; {nodes}; '
        "recruited -> analysed -> predictors -> split -> prepare -> train -> score -> report; "
        "split -> test -> score }"
    )
