"""Every class of variant gets an answer, the same in the file, the note and the printout."""

import csv
from html import unescape

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

import prognostica
from prognostica.components.variants.account import look_up
from prognostica.components.variants.entry import Entered
from prognostica.data.errors import InputError
from prognostica.data.published import haemophilia_a
from prognostica.data.store import read_frame
from prognostica.models.conditions.f8.champ import OF_2020, OF_2022, read_champ
from prognostica.models.conditions.f8.condition import CONDITION
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.variants.answer import Answers, links
from prognostica.models.variants.names import read_variant
from prognostica.models.variants.reported.groups import groups

HEADER = "HGVS cDNA,HGVS Protein,Reported Clinical Severity,History of Inhibitor\n"


def score(*names):
    return prognostica.score("fviii", pd.DataFrame({"variant": names})).set_index("variant")


@pytest.fixture
def bare(monkeypatch, tmp_path):
    monkeypatch.setenv("PROGNOSTICA_SOURCES", str(tmp_path))


def test_every_row_of_champ_2022_gets_an_answer_or_a_reason(sources):
    rows = prognostica.score("fviii", sources / OF_2022)
    rows = rows[rows["HGVS cDNA"].fillna("") != ""]
    read = rows["variant_class"] != ""
    assert (len(rows), read.mean() > 0.98) == (4038, True)
    assert (rows["problem"][~read].str.len() > 20).all()
    assert (rows["class_risk"].notna() | rows["verdict"].notna())[read].all()
    assert rows["inhibitor_note"][read].notna().all()
    assert "not listed" not in set(rows["reported_severity"])


def test_a_bare_clone_answers_and_says_what_it_could_not_check(bare):
    rows = score("Inv22", "del exons 2-4", "p.Arg503His", "p.Arg550His", "dup exon 13")
    inversion, deletion, benign, discrepant, duplication = (row for _, row in rows.iterrows())
    assert inversion["verdict"] == "Severe"
    assert np.isnan(inversion["class_risk"])
    assert "Deletion of exons 2 to 4; shifts the reading frame" in deletion["variant_note"]
    assert deletion["class_risk_low"] < deletion["class_risk"] < deletion["class_risk_high"]
    assert "Not checked against VKGL" in benign["variant_note"]
    assert "one-stage higher" in discrepant["variant_note"]
    assert np.isnan(duplication["inhibitor_risk"])
    assert set(rows["reported_severity"]) == {"list not fetched"}


def test_inhibitor_figures_are_the_published_ones_or_say_that_we_converted_them(bare):
    rows = score("Inv22", "R2166X", "del exon 14", "p.Arg612Cys", "p.Ser308Leu", "c.7056A>T")
    converted = expit(logit(44 / 205) + np.log([1.4, 3.6]))
    expected = [44 / 205, *converted, 50 / 274, 0.067, 50 / 274]
    assert rows["inhibitor_risk"].tolist() == pytest.approx(expected, abs=1e-4)
    notes = rows["inhibitor_note"]
    assert notes.iloc[:3].str.contains("our conversion").tolist() == [False, True, True]
    assert "13.3% (95% interval 9.6% to 17.0%) by 100 exposure days" in notes["p.Arg612Cys"]


def test_the_published_names_are_as_we_write_them():
    discrepant = [name for names in haemophilia_a.ONE_STAGE_HIGHER.values() for name in names]
    for name in [*haemophilia_a.HIGH_RISK[:-1], *discrepant]:
        assert read_variant(F8, name, "hgvs").variant.hgvs == name


@pytest.mark.parametrize(
    ("text", "finest"),
    [
        ("c.3637del", "adenine run"),
        ("c.3629dupA", "adenine run"),
        ("c.3633_3634insA", "adenine run"),
        ("c.3636_3637del", "other frameshift"),
        ("c.670+2T>C", "splice 1 or 2"),
        ("c.670+5G>A", "splice 3 to 5"),
        ("c.670+6T>C", "splice 6 or more"),
        ("del exon 22", "deletion, keep"),
        ("dup exon 2", "duplication, shift"),
    ],
)
def test_a_class_is_refined(text, finest):
    assert list(groups(read_variant(F8, text).variant))[-1] == finest


def test_reports_are_found_by_what_the_variant_is(sources):
    spellings = ("del exon 14", "c.(2113+1_2114-1)_(5219+1_5220-1)del", "c.2114-?_5219+?del")
    rows = score(*spellings)
    assert rows["pubmed"].map(lambda ids: frozenset(ids.split("; "))).nunique() == 1
    assert rows["reported_severity"].str.contains("severe").all()


def test_references_are_not_looked_up_by_another_editions_numbers(sources, monkeypatch):
    numbers = [
        read_champ(file).set_index("cdna")["references"]["c.1834C>T"] for file in (OF_2020, OF_2022)
    ]
    assert numbers[0] != numbers[1]
    carried = score("c.1834C>T")["pubmed"].iloc[0]
    monkeypatch.setenv("PROGNOSTICA_CHAMP", str(sources / OF_2020))
    assert carried.replace("; ", "").isdigit()
    assert score("c.1834C>T")["pubmed"].iloc[0] == carried


def test_likely_benign_stands_in_place_of_a_verdict(sources):
    with (sources / "vkgl_2024_F8.tsv").open() as lines:
        listed = list(csv.DictReader(lines, delimiter="\t"))
    rows = score(*(f"HGVS {row['ProtChange'][0]}{row['ProtChange'][2:]}" for row in listed))
    benign = [row["Classification"] == "LB" for row in listed]
    assert (rows["verdict"] == "Likely benign").tolist() == benign
    assert rows["variant_note"][benign].str.startswith("Likely benign").all()


def test_a_users_own_list_is_read_and_a_bad_one_is_named(bare, tmp_path, monkeypatch):
    monkeypatch.setenv("PROGNOSTICA_CHAMP", str(path := tmp_path / "newer.csv"))
    with pytest.raises(InputError, match="PROGNOSTICA_CHAMP names"):
        score("R2169H")
    for content in (b"", b"a,b\n1,2\n", b"PK\x03\x04", HEADER.encode(), b"HGVS cDNA\nc.1A>G\n"):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"newer\.csv"):
            score("R2169H")
    path.write_text(f"{HEADER}c.6506G>A,,Severe / Moderate,Yes\n")
    row = score("R2169H").iloc[0]
    assert (row["reported_severity"], row["reported_inhibitor"]) == ("moderate/severe", "yes")


def test_a_verdict_comes_with_its_held_out_record(bare):
    rows = read_frame("fviii-validation", "variants.parquet").dropna(subset="severe")
    low = CONDITION.load_model().grey_zone[0]
    called = rows[(rows["risk_0"].astype(float) <= low) & ~rows["domain"].isin(["B", "Signal"])]
    record = f"right for {(called['severe'] == 0).sum()} of {len(called)} "
    assert record in score("p.Arg612Cys")["verdict_note"].iloc[0]


def test_variants_that_share_an_answer_would_each_have_had_it(sources):
    known, seen = Answers(F8), {}
    for position in (48, 503, 550, 612, 1260, 1701, 2169):
        for mutant in set("ACDEHKWY") - {F8.reference.residue(position)}:
            variant = read_variant(F8, F8.hgvs_name(position, mutant), "hgvs").variant
            answer = known.answer(variant)
            assert seen.setdefault(known.key(variant), answer) == answer


@pytest.mark.parametrize("text", ["p.Arg612Cys", "Inv22", "del exons 2-4", "p.Arg503His"])
def test_the_note_and_the_printout_say_what_the_file_does(sources, text):
    row, reading = score(text).iloc[0], read_variant(F8, text)
    entered = Entered(text, "Automatic", reading)
    case = look_up(CONDITION, entered, reading.variant, CONDITION.load_model())
    note, printout = case.note_line(), unescape(case.printout_html())
    for column in ("variant_note", "inhibitor_note", "verdict_note", "pubmed"):
        assert pd.isna(row[column]) or row[column] in note
    for words in (case.answer.lead, *case.answer.cautions, *case.answer.facts):
        assert words in printout
    assert all(risk.interval in printout for risk in case.answer.inhibitors)


def test_a_link_names_the_variant():
    found = links(read_variant(F8, "c.6506G>A").variant)
    assert "X-154863151-C-T" in found["gnomAD"]
    assert "c.6506G%3EA" in found["ClinVar"]
