"""Attempts to get others' data back by joining the built F8, F9 and Hema-Class files."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

from prognostica.data import store
from prognostica.models.conditions.f8 import paper_data
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.conditions.f8.labels import read_labels
from prognostica.models.conditions.f9 import eahad
from prognostica.models.conditions.f9.gene import F9
from prognostica.models.variants.score_table import cells, load_built_in
from prognostica.models.variants.severity.features import log_odds
from prognostica.models.variants.structure import read_confidence


def _lists(value):
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from ((f"{name}/{path}", found) for path, found in _lists(inner))
    elif isinstance(value, list):
        yield "", np.array([item for item in value if isinstance(item, float)])


@pytest.fixture(scope="module")
def stored():
    """Every stored run of fractional numbers, by its file and name."""
    found = {}
    for pattern in ("fviii-*/*", "f9-*/*", "methods-hemaclass-*/*", "methods-leakage/*"):
        for path in store.BUILT.glob(pattern):
            if path.suffix == ".json":
                columns = _lists(json.loads(path.read_bytes()))
            else:
                read = store.read_frame if path.suffix == ".parquet" else store.read_arrays
                columns = read(path.parent.name, path.name).items()
            for name, values in columns:
                if values.dtype.kind == "f":
                    flat = np.asarray(values, float).ravel()
                    found[f"{path.parent.name}/{path.name}:{name}"] = flat[np.isfinite(flat)]
    assert len(found) > 100
    return found


def _joins(column, keys):
    """Whether the column's values meet the keys far more often than values just beside them."""
    column, keys = np.unique(np.rint(column * 1e4)), np.rint(np.asarray(keys, float) * 1e4)
    exact, beside = (np.isin(column + step, keys).sum() for step in (0, 7))
    return len(column) > 30 and exact > 0.98 * len(column) and beside < 0.9 * len(column)


def test_no_stored_column_joins_to_a_source_or_to_a_variants_own_score(sources, stored):
    labels, table = read_labels(), load_built_in(F8)
    published, scans = paper_data.read_predictions(), paper_data.read_alanine_scans()
    esm = -log_odds(F8, store.read_arrays("fviii-esm", "esm2.npz")["masked"].astype(float))
    keys = {"AlphaFold": read_confidence(F8), "ConSurf": published["consurfDB"]}
    for name, rows in {"labelled": labels, "scanned": scans}.items():
        keys[f"Hema-Class, {name}"] = rows.merge(published, on=["position", "mutant"])["score"]
        keys[f"ESM-2, {name}"] = esm[cells(rows)]
        keys[f"our risk, {name}"] = table.risk[cells(rows)]
    keys["AlphaFold, F9"] = read_confidence(F9)
    keys["our risk, F9"] = load_built_in(F9).risk[cells(eahad.read_labels())]
    assert _joins(esm[cells(labels)].round(4), keys["ESM-2, labelled"])
    assert [(at, key) for at in stored for key in keys if _joins(stored[at], keys[key])] == []


def test_no_residue_column_is_a_rescaled_source(sources, stored):
    columns = pd.DataFrame({at: one for at, one in stored.items() if len(one) == F8.length})
    assert columns.shape[1] > 3
    for source in (read_confidence(F8), paper_data.read_consurf()):
        assert columns.corrwith(pd.Series(source)).abs().max() < 0.995


@pytest.mark.parametrize(
    ("gene", "name", "read"), [(F8, "fviii", read_labels), (F9, "f9", eahad.read_labels)]
)
def test_matching_rows_by_their_scores_tells_no_more_than_the_model_does(sources, gene, name, read):
    labels, table = read().dropna(subset="severe"), load_built_in(gene)
    rows = store.read_frame(f"{name}-validation", "variants.parquet").dropna(subset="severe")
    risk, right = table.held_out_risk(labels), 0
    width = (table.high - table.low)[cells(labels)]
    for domain, own in rows.groupby("domain"):
        here = gene.domain_names[labels["position"] - 1] == domain
        means = [own.filter(regex=rf"^{part}_\d").mean(axis=1) for part in ("risk", "width")]
        nearest = cdist(np.column_stack([risk, width])[here], np.column_stack(means)).argmin(axis=1)
        right += (own["severe"].to_numpy()[nearest] == labels["severe"][here]).sum()
    assert right < ((risk >= 0.5) == labels["severe"]).sum()
