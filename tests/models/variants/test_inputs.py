"""Labels and features, against the counts and values that the sources' authors published."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest

from prognostica.data.store import read_arrays, read_frame
from prognostica.models.conditions.f8 import paper_data
from prognostica.models.conditions.f8.champ import OF_2020, OF_2022, read_champ
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.conditions.f8.labels import read_labels
from prognostica.models.variants import amino_acids
from prognostica.models.variants.labels import merge_reports
from prognostica.models.variants.network import centralities
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.residues import load_contacts, load_residues
from prognostica.models.variants.score_table import load_built_in
from prognostica.models.variants.severity.features import load_features
from prognostica.models.variants.severity.kernel import cell_of


@pytest.fixture(scope="module")
def paper(sources):
    return paper_data.read_training().dropna().drop_duplicates("position").set_index("position")


@pytest.fixture(scope="module")
def paper_edges(sources):
    edges = pd.read_csv(sources / "hemaclass_network.tsv", sep="\t").query("type == 'combi'")
    return np.sort(edges[["node1", "node2"]].to_numpy() + F8.legacy_offset, axis=1)


@pytest.mark.parametrize(
    ("reports", "grade", "severe"),
    [
        (["severe", "severe"], 2, 1),
        (["mild", "moderate"], 0.5, 0),
        (["mild/moderate"], 0.5, 0),
        (["moderate/severe"], 1.5, np.nan),
        (["mild", "severe"], 1, np.nan),
    ],
)
def test_reports_of_one_change_merge_into_one_label(reports, grade, severe):
    rows = pd.DataFrame({"severity": reports}).assign(
        position=100, mutant=0, source="champ", year=2000, measured=True
    )
    merged = merge_reports(rows)
    np.testing.assert_equal(merged[["grade", "severe"]].to_numpy(), [[grade, severe]])


@pytest.mark.parametrize(("edition", "rows"), [(OF_2020, 3756), (OF_2022, 4038)])
def test_champ_is_read_whole_and_fits_the_reference(sources, edition, rows):
    champ = read_champ(edition)
    assert len(champ) == rows
    assert set(champ["inhibitor"]) == {"yes", "no", "not reported"}
    missense = champ[champ["variant_class"] == "missense"]
    named = pd.to_numeric(missense["protein"].str.extract(r"(\d+)", expand=False))
    assert (named != missense["position"]).sum() == 1
    native = missense["position"].map(F8.reference.residue)
    assert (native != missense["mutant"]).all()


def test_the_table_marks_exactly_the_labelled_variants(sources):
    marked = np.flatnonzero(load_built_in(F8).in_training)
    np.testing.assert_array_equal(marked, cell_of(read_labels()))


@pytest.mark.parametrize("angle", ["phi", "psi"])
def test_torsions_equal_chimeras(paper, angle):
    ours = load_residues(F8).loc[paper.index, angle]
    np.testing.assert_allclose(ours, paper[angle], atol=0.05)


def test_exposure_and_hydrophobicity_agree_with_chimeras(paper):
    ours = load_residues(F8).loc[paper.index]
    assert ours["area"].corr(paper["areaSAS"]) > 0.97
    np.testing.assert_allclose(ours["hydrophobicity"], paper["kdHydrophobicity"], atol=1e-5)


def test_contacts_overlap_the_papers_network(paper_edges):
    ours, theirs = (set(map(tuple, pairs.tolist())) for pairs in (load_contacts(F8), paper_edges))
    assert len(ours & theirs) / len(ours | theirs) > 0.8


def test_centralities_of_the_papers_network_equal_igraphs(paper, paper_edges):
    ours = centralities(nx.Graph(paper_edges.tolist())).loc[paper.index]
    renamed = {"constraint": "burts", "pagerank": "pr", "authority": "auth", "core": "kcore"}
    for name, values in ours.items():
        expected = paper[renamed.get(name, name)]
        np.testing.assert_allclose(values, expected, rtol=1e-3, atol=1e-6, err_msg=name)


def test_amino_acid_distances_follow_chemistry():
    distance, at = amino_acids.distances(), AMINO_ACIDS.index
    for like, unlike in (("IV", "ID"), ("KR", "KF"), ("FY", "FG"), ("DE", "DW")):
        assert distance[at(like[0]), at(like[1])] < distance[at(unlike[0]), at(unlike[1])]


def test_disulphides_are_those_of_the_crystal_structure(sources):
    lines = (sources / "2R7E.pdb").read_text().splitlines()
    bonds = [line.split() for line in lines if line.startswith("SSBOND")]
    expected = {int(bond[at]) + F8.legacy_offset for bond in bonds for at in (4, 7)}
    found = read_frame("fviii-surroundings", "residues.parquet")["disulphide"] > 0
    assert len(expected) == 14
    assert expected <= set(np.flatnonzero(found) + 1)
    assert {F8.reference.protein[row] for row in np.flatnonzero(found)} == {"C"}


def test_homologous_disulphides_superpose():
    # The first disulphide of each A domain: Cys172, Cys547 and Cys1851.
    closeness = read_arrays("fviii-surroundings", "closeness.npz")
    assert (closeness["homologue"][546, [171, 1850]] > 128).all()
    assert (closeness["neighbour"][546, [171, 1850]] == 0).all()


def test_only_changes_to_an_exons_last_base_are_flagged():
    (edge,) = (feature for feature in load_features(F8) if feature.family == "exon_edge")
    last_codons = {(base + 2) // 3 for base in F8.reference.exon_ends}
    flagged = set(np.flatnonzero(edge.values.any(axis=1)) + 1)
    assert flagged <= last_codons
    assert len(flagged) > 15
