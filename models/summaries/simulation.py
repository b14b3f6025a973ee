"""Trying the built-in model and a paper's algorithms on the same fresh simulated patients."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.data import store
from prognostica.models.core.condition import Condition
from prognostica.models.summaries.figures import PublishedFigure, WeightedPatients
from prognostica.models.summaries.performance import DRIVERS_FILE, OURS, RISKS_FILE, SIMULATION_FILE
from prognostica.models.training.algorithms import paper_algorithms
from prognostica.models.training.drivers import inputs_read, shap_values
from prognostica.models.training.tuning import fit_each

TEST_PATIENTS = 6000
STUDIES = 10
PLOTTED_PATIENTS = 600
COMPARED_PATIENTS = 200_000


def write_simulation(
    condition: Condition,
    study_size: int,
    features: Sequence[str],
    checks: Sequence[PublishedFigure],
    out: Path,
) -> None:
    """Write held-out risks, SHAP values, and the published figures beside ours."""
    model, outcome = condition.load_model(), condition.outcome.field.name
    test, algorithms = condition.example_rows(TEST_PATIENTS, 0), paper_algorithms(condition.name)
    risks = {algorithm.name: np.empty(len(test)) for algorithm in algorithms}
    # One small study can be lucky, so several each score their own part of the test patients.
    for seed, rows in enumerate(np.array_split(np.arange(len(test)), STUDIES), start=1):
        study = condition.example_rows(study_size, seed)
        fitted = fit_each(study[list(features)], study[outcome] > 0, algorithms, seed=seed)
        for algorithm, trained in zip(algorithms, fitted, strict=True):
            risks[algorithm.name][rows] = trained.risk(test.iloc[rows][list(features)])
    columns = {"outcome": test[outcome] > 0, OURS: model.predict(test)["risk"]} | risks
    arrays = {key: np.round(np.asarray(c, dtype=np.float32), 4) for key, c in columns.items()}
    np.savez_compressed(out / RISKS_FILE, allow_pickle=False, **arrays)
    inputs = inputs_read(model, test)
    effects = shap_values(model, inputs)
    importance = effects.abs().mean().round(5)
    np.savez_compressed(
        out / DRIVERS_FILE,
        inputs=inputs[:PLOTTED_PATIENTS].to_numpy(np.float32),
        effects=effects[:PLOTTED_PATIENTS].round(4).to_numpy(np.float32),
    )
    store.write_json(
        out / SIMULATION_FILE,
        {
            "study_size": study_size,
            "studies": STUDIES,
            "features": len(features),
            "importance": dict(zip(model.inputs, importance, strict=True)),
            "compared_patients": COMPARED_PATIENTS,
            "comparison": compare(checks, condition.example_rows(COMPARED_PATIENTS, 0)),
        },
    )


def compare(
    checks: Sequence[PublishedFigure], patients: pd.DataFrame
) -> list[tuple[str, str, str, str, str, float]]:
    """Each figure's name and source, its value (published or converted), ours, and the gap."""
    cohort = WeightedPatients(
        {name: patients[name].to_numpy() for name in patients}, np.ones(len(patients))
    )
    rows = []
    for check in checks:
        published, simulated, gap = check.compare(cohort)
        theirs, ours = (format(one, check.form).replace("-", "−") for one in (published, simulated))
        figures = ("–", theirs) if check.converted else (theirs, "–")
        rows.append((check.label, check.study.name, *figures, ours, round(gap, 2)))
    return rows
