"""Build step: fit the model to every label, then score and explain every substitution."""

from dataclasses import asdict
from pathlib import Path

import numpy as np

from prognostica.data.store import write_json
from prognostica.models.conditions.f8.labels import read_labels
from prognostica.models.variants.score_table import BUILT_IN, SHAPE, ScoreTable
from prognostica.models.variants.severity import process
from prognostica.models.variants.severity.features import load_features, read_consurf
from prognostica.models.variants.severity.kernel import Kernel, cell_of
from prognostica.models.variants.severity.shapley import DRIVERS, Explainer
from prognostica.models.variants.severity.tabulate import BATCHES, on_grid, probabilities


def build(out: Path) -> None:
    """Write the score table, and in `posterior` what retraining needs. Neither holds a label."""
    labels = read_labels()
    kernel, training = Kernel(load_features(read_consurf())), cell_of(labels)
    model = process.fit(kernel.stack(training, training), labels)
    explainer = Explainer(kernel, model, training)
    results = []
    for cell in BATCHES:
        mean, variance = model.estimate(kernel.stack(cell, training), kernel.diagonal(cell))
        results.append(np.vstack([mean, variance, explainer.explain(cell, variance)]))
    mean, variance, *effects = np.hstack(results)
    table = ScoreTable(
        BUILT_IN,
        **probabilities(model.link, mean, variance),
        contributions={
            name: on_grid(effect) for name, effect in zip(DRIVERS, effects, strict=True)
        },
        baseline=explainer.baseline,
        average=labels["severe"].mean(),
        grey_zone=model.grey_zone,
        in_training=np.isin(np.arange(len(mean)), training).reshape(SHAPE),
    )
    data = table.to_data()
    arrays = {name: value for name, value in data.items() if isinstance(value, np.ndarray)}
    np.savez_compressed(out / "scores.npz", allow_pickle=False, **arrays)
    write_json(out / "scores.json", {name: data[name] for name in data if name not in arrays})

    posterior = {
        "mean": mean,
        "variance": variance,
        "held_out_mean": model.held_out[0],
        "held_out_variance": model.held_out[1],
        "noise": model.noise,
    }
    compact = {name: array.astype(np.float16) for name, array in posterior.items()}
    np.savez_compressed(out / "posterior.npz", allow_pickle=False, **compact)
    settings = {
        "weights": dict(zip(kernel.terms, model.weights, strict=True)),
        "report_noise": model.noise_weights[:2].sum(),
        "link": asdict(model.link),
    }
    write_json(out / "posterior.json", settings)
