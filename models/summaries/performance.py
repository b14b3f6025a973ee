"""The performance page's content for a model that rests on published summaries."""

from collections.abc import Mapping, Sequence

import pandas as pd

from prognostica.data import store
from prognostica.data.published.reported import Result
from prognostica.models.core.condition import Condition, Panel, Performance
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.metrics.wording import METRICS
from prognostica.models.training.algorithms import ALGORITHMS

RISKS_FILE = "risks.npz"
SIMULATION_FILE = "simulation.json"
DRIVERS_FILE = "drivers.npz"
OURS = "built_in"

_SHARED_CARD = {
    "Missing data": (
        "A blank optional input is averaged over the simulated patients who agree with the known "
        "inputs. The interval then also covers how much their risks differ."
    ),
    "Uncertainty": (
        "The 95% interval carries the sampling error of each published figure, at its study's "
        "real size, and the stated range of each assumption. It does not cover how another "
        "population may differ."
    ),
    "Class imbalance": "No resampling or weighting is used, so risks keep the study's own level.",
    "Evaluation": (
        "None on real patients. The figures on this page come from patients simulated from the "
        "model itself, so its calibration there is true by construction. Nothing was tuned "
        "towards a published AUC. A centre can test the model on its own patients."
    ),
    "Availability": (
        "The cited figures, the assumptions and the fitting code ship with Prognostica. No "
        "patients took part in its design, and it has no registered protocol."
    ),
}


def simulation_target(condition: Condition) -> str:
    """The build target that holds the simulation of this condition's model."""
    return f"{condition.name}-simulation"


def assemble(
    condition: Condition, reported: pd.DataFrame, card: Mapping[str, str], panels: Sequence[Panel]
) -> Performance:
    """A condition's simulation, with its paper's results, its model card and further panels."""
    target = simulation_target(condition)
    built, arrays = (
        store.read_json(target, SIMULATION_FILE),
        store.read_arrays(target, RISKS_FILE),
    )
    outcome = arrays.pop("outcome").astype(int)
    labels = {OURS: "This calculator"} | {key: item.label for key, item in ALGORITHMS.items()}
    return Performance(
        outcome=outcome,
        risks={
            labels[key]: risks.astype(float).round(4).clip(1e-4, 1 - 1e-4)
            for key, risks in arrays.items()
        },
        method=(
            f"{len(outcome):,} patients were simulated from the published summaries. Each of the "
            f"paper's algorithms was tuned, trained and calibrated, with {built['features']} "
            f"predictors, on {built['studies']} separate simulated studies of "
            f"{built['study_size']} patients, each of which scored its own part of them. The "
            "calculator is the model behind the simulation, so its figures are a ceiling for the "
            "others, not a win over them. The starting threshold is the study's average risk."
        ),
        threshold=condition.load_model().average,
        importance={condition.input(key).label: size for key, size in built["importance"].items()},
        reported=reported,
        model_card={
            "Intended use": f"{condition.question} {condition.audience}",
            **card,
            **_SHARED_CARD,
        },
        panels=(_comparison(built["comparison"], built["compared_patients"]), *panels),
        study_size=built["study_size"],
    )


def reported_column(results: Mapping[str, Result]) -> dict[str, str]:
    """A paper's results as text, by the measure's label."""
    return {
        METRICS[metric].label: Estimate(*result)
        .text(METRICS[metric].form)
        .removesuffix(" (no interval)")
        for metric, result in results.items()
    }


def _comparison(rows: list[list[str | float]], patients: int) -> Panel:
    gap = "Gap, in standard errors"
    columns = ["Figure", "Source", "Published", "Converted by us", "Simulated", gap]
    table = pd.DataFrame(rows, columns=columns)
    close = (table[gap].abs() <= 2).sum()
    table[gap] = [f"{size:+z.1f}".replace("-", "−") for size in table[gap]]
    return Panel(
        "Published against simulated",
        f"Each study's figure beside that of {patients:,} simulated patients: {close} of "
        f"{len(table)} are within two of their own study's standard errors, and chance alone "
        "would put about one in 20 outside. Many were used in the fit, so agreement shows a "
        "faithful simulation, not an accurate model. A share from another snapshot or cohort is "
        "compared at that cohort's own overall level. A converted figure is one that we pooled or "
        "worked out from a study's others; the study does not print it.",
        table,
    )
