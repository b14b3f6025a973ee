"""Nothing in the shared code is F8's: an invented gene is read, and builds follow the value."""

import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from biotite.sequence import CodonTable

from prognostica.data import store
from prognostica.models import build
from prognostica.models.build.targets import TARGETS
from prognostica.models.conditions.f8 import gene as declaration
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.core.model import Evidence
from prognostica.models.variants import language_model
from prognostica.models.variants.gene import Database, Domain, Examples, Gene, Spellings
from prognostica.models.variants.names import read_variant
from prognostica.models.variants.names.symbols import gene_problems
from tests.dashboard import ROOT


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Met-Lys-Leu before the mature Ala-Arg-Gly-Trp-Asp, in two exons."""
    monkeypatch.setattr(store, "BUILT", tmp_path)
    (folder := tmp_path / "toy-reference").mkdir()
    reference = {
        "codons": "ATG AAA CTG GCC CGT GGC TGG GAC TAA",
        "genetic_code": CodonTable.load("Standard").codon_dict(),
        "exon_ends": [9, 40],
        "leader_length": 5,
    }
    store.write_json(folder / "reference.json", reference)
    store.write_record(folder, "", {})
    return Gene(
        *("TOY1", "toyin", "toy disease", "toy", "NM_999999.1", ""),
        legacy_offset=3,
        domains=(Domain("Signal", 1, 3, "signal peptide"), Domain("Core", 4, 8, "core")),
        spellings=Spellings("toy1", "toyin", "toy1|toyin", r"nm_999999(?:\.1)?", "f8"),
        example_names=Examples("c.14G>A", "p.Arg5His", "R5H", "Arg2His", "R2H"),
        reported_in=Database("TOYDB", "the toy list", "", "TOYDB", "", pd.DataFrame),
        evidence=Evidence("real", "Invented", ""),
    )


@pytest.mark.parametrize(
    "text", ["c.14G>A", "NM_999999.1(TOY1):c.14G>A", "R5H", "Arg2His", "toyin p.Arg5His in exon 2"]
)
def test_an_invented_genes_variant_is_read_in_its_own_numberings(toy, text):
    variant = read_variant(toy, text).variant
    assert (variant.hgvs, variant.legacy, variant.exons) == ("p.Arg5His", "Arg2His", (2,))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("c.6506G>A", "outside the coding sequence of TOY1, c.1 to c.27"),
        ("NM_000132.4:c.14G>A", "not known as the TOY1 reference (NM_999999.1)"),
        ("F8 c.14G>A", '"F8" is not TOY1'),
        ("Arg90His", "toyin has no residue 90: it has 8 residues"),
        ("IVS2+1G>A", "TOY1 has no intron 2"),
        ("Inv22", "not understood as a TOY1 variant. Write it as c.14G>A or p.Arg5His"),
    ],
)
def test_refusals_speak_of_the_invented_gene(toy, text, said):
    assert said in read_variant(toy, text).problem


def test_inversions_and_gene_columns_follow_the_declaration(toy):
    inverted = replace(toy, inversions=(1,))
    assert read_variant(inverted, "c.9+?_10-?inv").variant.class_name == "intron 1 inversion"
    assert read_variant(toy, "c.9+?_10-?inv").variant.class_name == "large structural"
    assert list(map(bool, gene_problems(toy, ["Toyin", "F8"], ["", ""]))) == [False, True]


def test_two_named_inversions_are_two_variants():
    assert "more than one variant" in read_variant(F8, "Inv22, Inv1").problem


def test_shared_code_names_no_gene():
    folders = ("models/variants", "components/variants", "components/viewer")
    paths = [path for folder in folders for path in (ROOT / folder).rglob("*.[pjc][ys]*")]
    named = re.compile(r"\bf8\b|viii|champ|haemophilia|models\.conditions", re.IGNORECASE)
    texts = {path.name: path.read_text("utf-8") for path in paths if path.suffix != ".pyc"}
    assert len(texts) > 40
    assert [name for name, text in texts.items() if named.search(text)] == []


def _digests(monkeypatch, gene):
    monkeypatch.setattr(declaration, "F8", gene)
    # Only the targets that any gene has are given the declaration as an argument.
    names = [name for name in TARGETS if name.startswith("fviii-") and TARGETS[name].leading]
    return np.array([build.fingerprint(TARGETS[name]).digest for name in names])


def test_the_genes_numbers_outdate_its_targets_and_its_wording_does_not(monkeypatch):
    def with_b(**change):
        domains = (replace(one, **change) if one.name == "B" else one for one in F8.domains)
        return replace(F8, domains=tuple(domains))

    # The first pass imports the modules that hold F8, so that none keeps a changed copy.
    _digests(monkeypatch, F8)
    before = _digests(monkeypatch, with_b())
    assert len(before) == 8
    assert (_digests(monkeypatch, replace(with_b(), legacy_offset=20)) != before).all()
    assert (_digests(monkeypatch, with_b(last=1666)) != before)[2:].all()
    reworded = replace(with_b(in_words="B region"), disease_name="HA", protein_name="FVIII")
    # The second, the class counts, reads variants' names and so reaches the gene's words.
    assert np.delete(_digests(monkeypatch, reworded) == before, 1).all()


def test_the_language_model_reads_f8_in_the_windows_of_the_built_file(toy):
    chain, fading = np.r_[0:759, 1667:2351], np.minimum(np.arange(1022, 0, -1), 400) / 400
    expected = [
        (chain[:1022], fading),
        (chain[-1022:], fading[::-1]),
        (np.arange(702, 1724), np.repeat([0.0, 1.0, 0.0], [57, 908, 57])),
    ]
    np.testing.assert_equal(language_model._windows(F8), expected)
    np.testing.assert_equal(language_model._set_aside(F8), np.arange(759, 1667))
    np.testing.assert_equal(language_model._windows(toy), [(np.arange(8), np.ones(8))])
