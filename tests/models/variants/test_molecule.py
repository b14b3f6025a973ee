"""The schematic, the binding sites and the exports, against Biotite's reading of 2R7E."""

import io

import numpy as np
import pandas as pd
import pytest
from biotite.structure import rmsd, superimpose
from biotite.structure.io.pdb import PDBFile
from scipy.spatial.distance import cdist, pdist

from prognostica.components.viewer.downloads import scored_pdb
from prognostica.data.export import to_csv
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.core.model import Evidence
from prognostica.models.variants.ranking import offered
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.residues import load_residues
from prognostica.models.variants.score_table import load_built_in
from prognostica.models.variants.viewer.binding_sites import load_binding_sites
from prognostica.models.variants.viewer.molecule import load_molecule
from prognostica.models.variants.viewer.orientation import domain_centres
from prognostica.models.variants.viewer.schematic import lay_out
from prognostica.models.variants.viewer.scores import (
    all_scores,
    mean_scores,
    most_sensitive,
    worst_scores,
)


def parse(text):
    return PDBFile.read(io.StringIO(text)).get_structure(model=1, extra_fields=["b_factor"])


@pytest.fixture(scope="module")
def table():
    return load_built_in(F8)


@pytest.fixture(scope="module")
def deposited(sources):
    atoms = parse((sources / "2R7E.pdb").read_text())
    return atoms[~atoms.hetero]


def test_the_layout_of_a_ring_is_a_ring():
    nodes = np.arange(24)
    points = lay_out(np.column_stack([nodes, np.roll(nodes, 1)]), np.full(24, 4.0))
    radii = np.linalg.norm(points - points.mean(axis=0), axis=1)
    assert radii.std() < 0.02 * radii.mean()
    assert np.linalg.norm(points - np.roll(points, 1, axis=0), axis=1) == pytest.approx(4, rel=0.15)


def test_the_schematic_keeps_each_domain_together():
    schematic = load_molecule(F8, "schematic")
    centres = domain_centres(F8, schematic.positions, schematic.points)
    nearest = np.array(F8.structure.folded)[
        cdist(schematic.points, list(centres.values())).argmin(1)
    ]
    names = np.array([F8.domain_of(position).name for position in schematic.positions])
    for name in F8.structure.folded:
        assert (nearest[names == name] == name).mean() > 0.8


def test_the_schematic_resembles_the_protein_and_is_neither_its_copy_nor_its_mirror(deposited):
    carbons = deposited[deposited.atom_name == "CA"]
    beads = parse(load_molecule(F8, "schematic").upright_pdb())
    assert beads.res_id.tolist() == carbons.res_id.tolist()
    assert 3 < rmsd(carbons, superimpose(carbons, beads).apply(beads)) < 8
    assert np.corrcoef(pdist(beads.coord), pdist(carbons.coord))[0, 1] > 0.97


def test_standing_the_crystal_upright_only_turns_it(deposited):
    drawn = parse(load_molecule(F8, "crystal").upright_pdb())
    assert rmsd(deposited, superimpose(deposited, drawn).apply(drawn)) < 0.01


def test_the_corrected_binding_residues_are_the_ones_at_the_membrane_tip(deposited):
    carbons = deposited[deposited.atom_name == "CA"]
    place = dict(zip(carbons.res_id, carbons.coord, strict=True))
    exposure, sites = load_residues(F8)["exposure"], load_binding_sites(F8)
    for slip, meant in ((2151, 2251), (2152, 2252)):
        assert meant + 19 in sites
        assert slip + 19 not in sites
        assert np.linalg.norm(place[meant] - place[2200]) < 20
        assert np.linalg.norm(place[slip] - place[2200]) > 40
        assert exposure[slip + 19] < 0.2 < 0.7 < exposure[meant + 19]


def test_the_scored_pdb_keeps_the_atoms_and_holds_each_residues_score(deposited, table):
    proline = table.risk[:, AMINO_ACIDS.index("P")]
    text = scored_pdb(load_molecule(F8, "crystal"), "To proline", proline, table.evidence)
    atoms = parse(text)
    assert np.array_equal(atoms.coord, deposited.coord)
    assert np.array_equal(atoms.res_name, deposited.res_name)
    changed = atoms.res_name != "PRO"
    expected = 100 * proline[atoms.res_id[changed] + 18]
    assert atoms.b_factor[changed] == pytest.approx(expected, abs=0.006)
    assert set(atoms.b_factor[~changed]) == {-1}
    assert "engineered serine" in text
    assert max(map(len, text.splitlines())) <= 80


def test_a_schematic_pdb_says_so_and_a_label_cannot_add_records(table):
    evidence = Evidence("local", "Zürich\nATOM      1", "")
    text = scored_pdb(load_molecule(F8, "schematic"), "Mean", mean_scores(table), evidence)
    assert text.startswith("REMARK 999 Schematic")
    assert text.isascii()
    assert len(parse(text)) == load_residues(F8)["in_structure"].sum()


def test_the_score_file_gives_every_substitution_a_score_or_a_reason(table):
    rows = pd.read_csv(io.BytesIO(to_csv(all_scores(table))), index_col="hgvs")
    assert len(rows) == rows.index.nunique() == 2351 * 19
    unscored = rows[rows["risk"].isna()]
    assert set(unscored["position"]) == {*range(1, 20), *range(760, 1668)}
    assert unscored["note"].str.startswith("No score").all()
    row = rows.loc["p.Arg2169His"]
    predicted = table.predict(pd.DataFrame({"position": [2169], "mutant": AMINO_ACIDS.index("H")}))
    for column in ("risk", "risk_low", "risk_high"):
        assert row[column] == pytest.approx(predicted[column][0], abs=1e-4)
    assert (row["legacy"], row["domain"]) == ("Arg2150His", "C1")
    assert rows.loc[rows["domain"] == "B", "note"].str.contains("cannot rank").all()
    table = offered(table)

    by_position = rows.groupby("position")["risk"]
    np.testing.assert_allclose(mean_scores(table), by_position.mean(), atol=1e-4)
    np.testing.assert_allclose(worst_scores(table), by_position.max(), atol=1e-4)
    modelled = rows[rows["note"].isna() & (rows["domain"] != "A2")]
    ranked = modelled.groupby("position")["risk"].mean().nlargest(5)
    assert list(most_sensitive(table, 5, hidden=("A2",))) == ranked.index.tolist()
