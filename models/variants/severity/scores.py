"""Build step: fit the model to every label, then score and explain every substitution."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.data.store import write_json
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.severity import process
from prognostica.models.variants.severity.features import load_features
from prognostica.models.variants.severity.kernel import Kernel, cell_of
from prognostica.models.variants.severity.shapley import Explainer
from prognostica.models.variants.severity.tabulate import batches, on_grid, probabilities
from prognostica.models.variants.structure import read_confidence


def build(
    gene: Gene,
    read_labels: Callable[[], pd.DataFrame],
    read_consurf: Callable[[], np.ndarray | None],
    out: Path,
) -> None:
    """Write the score table, and in `posterior` what retraining needs."""
    labels = read_labels()
    scan = gene.scan.read_scores() if gene.scan else None
    features = load_features(gene, read_consurf(), read_confidence(gene), scan)
    kernel, training = Kernel(gene, features), cell_of(labels)
    model = process.fit(kernel.stack(training, training), labels)
    explainer = Explainer(kernel, model, training)
    results = []
    for cell in batches(gene):
        mean, variance = model.estimate(kernel.stack(cell, training), kernel.diagonal(cell))
        results.append(np.vstack([mean, variance, explainer.explain(cell, variance)]))
    mean, variance, *effects = np.hstack(results)
    table = ScoreTable(
        gene,
        gene.evidence,
        **probabilities(gene, model.link, mean, variance),
        contributions={
            name: on_grid(gene, effect)
            for name, effect in zip(explainer.drivers, effects, strict=True)
        },
        baseline=explainer.baseline,
        average=labels["severe"].mean(),
        grey_zone=model.grey_zone,
        in_training=np.isin(np.arange(len(mean)), training).reshape(gene.shape),
    )
    data = table.to_data()
    arrays = {name: value for name, value in data.items() if isinstance(value, np.ndarray)}
    np.savez_compressed(out / "scores.npz", allow_pickle=False, **arrays)
    write_json(out / "scores.json", {name: data[name] for name in data if name not in arrays})

    noise = model.noise
    if "patients" in labels:
        # Each variant's own noise would spell out its number of patients, which is the source's.
        several = labels["patients"].to_numpy() > 1
        noise = np.where(several, noise[several].mean(), noise)
    posterior = {
        "mean": mean,
        "variance": variance,
        "held_out_mean": model.held_out[0],
        "held_out_variance": model.held_out[1],
        "noise": noise,
    }
    compact = {name: array.astype(np.float16) for name, array in posterior.items()}
    np.savez_compressed(out / "posterior.npz", allow_pickle=False, **compact)
    settings = {
        "weights": dict(zip(kernel.terms, model.weights, strict=True)),
        "report_noise": model.noise_weights[:2].sum(),
        "link": asdict(model.link),
    }
    write_json(out / "posterior.json", settings)
