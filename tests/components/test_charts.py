import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from streamlit.testing.v1 import AppTest

from prognostica.components.performance import charts
from prognostica.components.performance.tables import table_html
from prognostica.models.metrics.thresholds import confusion, threshold_metrics
from tests.models.metrics.test_metrics import simulate

CURVES = (
    charts.roc_chart,
    charts.precision_recall_chart,
    charts.calibration_chart,
    charts.decision_chart,
)
AWKWARD = {
    "one class": ([0] * 20, np.linspace(0.1, 0.6, 20)),
    "one row": ([1], [0.4]),
    "one event": ([0] * 19 + [1], np.linspace(0.6, 0.1, 20)),
    "constant": ([0, 1] * 10, [0.3] * 20),
    "separated": ([0] * 10 + [1] * 10, np.linspace(0, 1, 20)),
    "verdicts": ([0, 1, 1, 0] * 5, [0.0, 1.0] * 10),
}


def trace(figure, name):
    return next(item for item in figure.data if item.name == name)


def band_height(figure):
    high, low = np.split(next(item for item in figure.data if item.fill == "toself").y, 2)
    return np.mean(high - low[::-1])


def test_every_chart_carries_its_basis():
    outcome, risk = simulate(200)
    figures = [
        *(build(outcome, {"Model": risk}, "Simulated") for build in CURVES),
        charts.distribution_chart(outcome, risk, "Simulated"),
        charts.threshold_chart(outcome, risk, "Simulated"),
        charts.radar_chart({"Model": threshold_metrics(outcome, risk)}, "Simulated", 0.5),
        charts.importance_chart({"Age": 0.1}, "Simulated"),
        charts.confusion_chart(confusion(outcome, risk, 0.5), "Simulated"),
    ]
    assert all(figure.layout.title.text.startswith("Simulated") for figure in figures)


@pytest.mark.parametrize("decimals", [1, 9])
def test_a_large_cohorts_roc_curve_is_light_and_keeps_its_area(decimals):
    outcome, risk = simulate(30_000)
    risk = np.where(risk < 0.4, 0.2, risk).round(decimals)
    curve = trace(charts.roc_chart(outcome, {"Model": risk}, "Simulated"), "Model")
    assert len(curve.x) <= 800
    assert np.trapezoid(curve.y, curve.x) == pytest.approx(roc_auc_score(outcome, risk), abs=1e-3)


@pytest.mark.parametrize("build", CURVES)
def test_bands_widen_to_the_real_study(build):
    outcome, risk = simulate(1600)
    whole, study = (build(outcome, {"Model": risk}, "Simulated", size) for size in (None, 100))
    assert band_height(study) / band_height(whole) == pytest.approx(4, rel=0.25)


def test_the_radar_has_fixed_axes_and_states_its_threshold():
    radar = charts.radar_chart({"Model": {"auc": 0.7, "f1": 0.6, "mcc": -0.2}}, "Real", 0.35)
    assert radar.layout.polar.radialaxis.range == (0, 1)
    assert "threshold 35%" in radar.layout.title.text
    assert radar.data[0].r.tolist() == [0.7, 0.6, 0, 0.7]


def test_a_users_column_name_stays_text():
    name = "<a href='x'>risk</a>"
    outcome, risk = simulate(60)
    assert "<a " not in charts.roc_chart(outcome, {name: risk}, name).to_json().replace(
        "\\u003c", "<"
    )
    assert "<a " not in table_html([name, name], [[name, name]], name)


def view(outcome, risk):
    import numpy as np

    from prognostica.components.performance.view import performance_view
    from prognostica.models.validation.assessment import Assessment

    risks = {"Ours": np.array(risk), "Theirs": 1 - np.array(risk)}
    performance_view(Assessment(np.array(outcome), risks, "Your patients"), "tab")


@pytest.mark.parametrize("case", AWKWARD)
def test_the_view_survives_awkward_cohorts(case):
    app = AppTest.from_function(view, args=AWKWARD[case], default_timeout=60).run()
    assert app.warning
    for tab in ("Comparison", "Threshold"):
        assert not app.exception
        app.session_state["tab"] = tab
        app.run()
    assert not app.exception
    assert len(app.slider) == 1
