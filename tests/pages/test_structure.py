"""What the page sends to the browser, checked without one."""

import json
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

from prognostica.components import palette
from prognostica.components.viewer.colourings import NO_VALUE, by_severity
from prognostica.components.viewer.heat_map import READY, heat_map_figure
from prognostica.data.sources import has_source, source_path
from prognostica.models.conditions.f8.gene import F8
from prognostica.models.core.model import Evidence
from prognostica.models.variants.reference import AMINO_ACIDS
from prognostica.models.variants.residues import load_residues
from prognostica.models.variants.score_table import load_built_in
from tests.dashboard import ROOT


def open_app():
    app = AppTest.from_file(ROOT / "pages" / "structure.py", default_timeout=60)
    app.session_state[READY] = True
    return app


def sent(app):
    """The data of the viewer, and the side panel's HTML."""
    assert not app.exception
    viewer, panel = (json.loads(item.proto.json) for item in app.get("bidi_component"))
    return viewer, panel["html"]


def reading(app, position):
    colouring = sent(app)[0]["colouring"]
    return colouring["readings"][colouring["levels"][position - 1]]


def test_the_scale_is_fixed_and_a_missing_score_is_grey():
    colouring = by_severity("", np.array([0, 0.5, 1, np.nan]))
    colours = [colouring.palette[level].upper() for level in colouring.levels]
    assert colours == [*palette.SEVERITY_SCALE[::2], NO_VALUE]


def test_each_colouring_reads_its_own_value():
    app, row = open_app().run(), load_built_in(F8).risk[2168]
    assert reading(app, 2169) == f"Score {np.nanmean(row):.0%}"
    assert len(app.get("bidi_component")[0].proto.json) < 20_000
    expected = {
        "Worst severity": f"Score {np.nanmax(row):.0%}",
        "Domain": "C1 domain",
        "Exposure": f"{load_residues(F8)['exposure'][2169]:.0%} exposed",
        "One substitution": f"Score {round(100 * row[AMINO_ACIDS.index('A')])}%",
    }
    for choice, text in expected.items():
        assert reading(app.selectbox("colour").select(choice).run(), 2169) == text
    assert reading(app.selectbox("to").select("Arginine").run(), 2169) == "No score"
    app.selectbox("colour").select("Centrality").run().selectbox("measure").select("Betweenness")
    assert reading(app.run(), load_residues(F8)["betweenness"].idxmax()) == "Above >99% of residues"


def test_a_local_model_colours_only_its_owners_page():
    built_in = load_built_in(F8)
    evidence = Evidence("local", "Our centre", "")
    local = replace(built_in, evidence=evidence, risk=built_in.risk * 0 + 0.9)
    owner = open_app()
    owner.session_state["local_models"] = {"fviii": local}
    assert reading(owner.run(), 2169) == "Score 90%"
    assert sent(owner)[0]["evidence"] == {"label": "Our centre", "kind": "local"}
    assert "Our centre" in owner.get("plotly_chart")[0].proto.spec
    other = open_app().run()
    assert reading(other, 2169) == f"Score {np.nanmean(built_in.risk[2168]):.0%}"
    assert sent(other)[0]["evidence"]["kind"] == "real"


@pytest.mark.parametrize(
    ("position", "words"),
    [(1, "start codon"), (1000, "cannot rank"), (360, "lacks this part"), (1857, "engineered")],
)
def test_a_residue_that_the_structure_lacks_or_alters_says_so(position, words):
    app = open_app()
    app.session_state["structure_position"] = position
    panel = sent(app.run())[1]
    assert words in panel
    assert ('class="tiles"' in panel) == (position not in (1, 1000))


def test_searching_reveals_a_filtered_domain_and_keeps_the_residue_out_of_the_address():
    app = open_app()
    app.query_params["domains"] = "A1"
    assert "C1" in sent(app.run())[0]["hidden"]
    viewer, _ = sent(app.text_input[0].set_value("c.6506G>A").run())
    assert (viewer["selected"], sorted(viewer["hidden"])) == (2169, ["A2", "A3", "C2", "a2", "a3"])
    assert set(app.query_params) == {"domains"}


def test_one_button_fetches_all_that_is_missing(monkeypatch, tmp_path):
    asked = []
    monkeypatch.setenv("PROGNOSTICA_SOURCES", str(tmp_path))
    monkeypatch.setattr("prognostica.components.viewer.explorer.viewer_script", lambda: None)
    monkeypatch.setattr(
        "prognostica.data.sources.fetch", lambda files: asked.extend(files) or ["offline"]
    )
    app = open_app().run()
    assert asked == []
    app.button("structure_fetch").click().run()
    assert asked == ["2R7E.pdb", "3Dmol-min.js", "binding_sites.tsv"]
    assert "offline" in app.error[0].value
    assert sent(app)[0]["molecule"] == "fviii-schematic"


def test_the_heat_map_puts_each_score_in_its_cell():
    table = load_built_in(F8)
    cells = heat_map_figure(table, 2039, 2191).data[0]
    value = cells.z[cells.y.index("His"), 2169 - cells.x0]
    assert value == pytest.approx(table.risk[2168, AMINO_ACIDS.index("H")])
    assert np.isnan(cells.z[cells.y.index("Arg"), 2169 - cells.x0])


def test_factor_ix_has_its_own_molecule_and_forgets_the_other_proteins_residue():
    app = open_app()
    app.session_state["structure_selected"] = 2169
    viewer, _ = sent(app.run().segmented_control("condition").set_value("f9").run().run())
    assert (viewer["gene"]["title"], viewer["selected"]) == ("Factor IX", None)
    assert len(viewer["colouring"]["levels"]) == 461
    app.session_state["structure_selected"] = 1
    assert "start codon" in sent(app.run())[1]
    if has_source("multistep_scores.csv"):
        app.selectbox("colour").select("Secretion").run()
        rows = pd.read_csv(source_path("multistep_scores.csv"), index_col="Variant")
        scores = rows.filter(regex=r"^C134[AC-IK-NP-TVWY]$", axis=0).filter(regex="chain|Strep")
        assert reading(app, 134) == f"Secretion score {np.nanmean(scores):.2f}"
        assert reading(app, 205) == "Not measured"
