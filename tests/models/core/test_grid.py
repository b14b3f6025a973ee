"""The grid model, on a case small enough to work by hand and on the three built-in ones."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit, logit

from prognostica.models.conditions import get_condition
from prognostica.models.core.grid import Axis, GridModel
from prognostica.models.core.model import Evidence

NAMES = ["joint-damage", "ssc", "ibd-covid"]
NAN = np.nan
SMALL = GridModel(
    Evidence("published", "Label", "Detail"),
    (Axis("age", "Age", np.array([20.0, 60.0]), True), Axis("ill", "Ill", np.arange(2.0), False)),
    weight=np.array([[0.45, 0.05], [0.2, 0.3]]),
    log_odds=logit([[0.1, 0.2], [0.3, 0.6]]),
    error=np.full((2, 2), 0.25),
)


def small(age, ill):
    return pd.DataFrame({"age": [age], "ill": [ill]})


def varied_rows(name, count):
    """Rows from the whole of every field's range, a quarter of the optional values blank."""
    generator, columns = np.random.default_rng(1), {}
    for field in get_condition(name).fields:
        if field.choices:
            values = generator.integers(len(field.choices), size=count) * 1.0
        else:
            values = generator.uniform(field.minimum, field.maximum, count)
            values = values.round() if field.kind.name == "INTEGER" else values
        blank = generator.random(count) < (0 if field.required else 0.25)
        columns[field.name] = np.where(blank, NAN, values)
    return pd.DataFrame(columns, index=np.arange(count)[::-1] * 3)


@pytest.mark.parametrize(
    ("age", "ill", "risk"),
    [
        (20, 1, 0.2),
        (30, 0, 0.75 * 0.1 + 0.25 * 0.3),
        (99, 1, 0.6),
        (20, NAN, 0.9 * 0.1 + 0.1 * 0.2),
        (60, NAN, 0.4 * 0.3 + 0.6 * 0.6),
    ],
)
def test_risks_are_interpolated_held_level_and_averaged_given_what_is_known(age, ill, risk):
    assert SMALL.predict(small(age, ill))["risk"].item() == pytest.approx(risk)


def test_a_blank_adds_the_spread_between_its_answers_to_the_interval():
    known = SMALL.predict(small(60, 1)).iloc[0]
    assert [known.risk_low, known.risk_high] == pytest.approx(
        expit(logit(0.6) + np.array([-0.49, 0.49])), abs=1e-4
    )
    blank = SMALL.predict(small(60, NAN)).iloc[0]
    variance = 0.25**2 + 0.4 * 0.6 * (logit(0.6) - logit(0.3)) ** 2
    width = logit(blank.risk_high) - logit(blank.risk_low)
    assert width == pytest.approx(2 * 1.96 * variance**0.5, abs=1e-3)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_explanations_equal_those_of_the_shap_library(name):
    import shap

    model = get_condition(name).load_model()
    rows = varied_rows(name, 6)[list(model.inputs)]

    def risk(values):
        return model.predict(pd.DataFrame(values, columns=model.inputs))["risk"].to_numpy()

    # With every coalition listed, Kernel SHAP is exact. An absent input is a blank one.
    explainer = shap.KernelExplainer(risk, np.full((1, len(model.inputs)), NAN))
    expected = explainer.shap_values(rows.to_numpy(), nsamples=1100, l1_reg=False, silent=True)
    explanation = model.explain(rows)
    assert explanation.baseline == pytest.approx(explainer.expected_value)
    np.testing.assert_allclose(explanation.contributions, expected, atol=1e-9)


@pytest.mark.parametrize("name", NAMES)
def test_every_row_has_a_sound_result_of_its_own(name):
    model, rows = get_condition(name).load_model(), varied_rows(name, 3000)
    result, explanation = model.predict(rows), model.explain(rows)
    assert result.index.equals(rows.index)
    assert ((result.risk_low > 0) & (result.risk_low < result.risk)).all()
    assert ((result.risk < result.risk_high) & (result.risk_high < 1)).all()
    effects = explanation.contributions
    np.testing.assert_allclose(explanation.baseline + effects.sum(axis=1), result.risk, atol=1e-12)
    assert not effects.to_numpy()[rows[list(model.inputs)].isna().to_numpy()].any()
    for at in (0, 1234, 2999):
        alone = rows.iloc[[at]]
        assert model.predict(alone).equals(result.iloc[[at]])
        np.testing.assert_allclose(
            model.explain(alone).contributions, effects.iloc[[at]], atol=1e-14
        )


@pytest.mark.parametrize("name", NAMES)
def test_a_model_survives_json(name):
    model, rows = get_condition(name).load_model(), varied_rows(name, 50)
    text = json.dumps(model.to_data(), default=np.ndarray.tolist)
    assert (
        GridModel.from_data(json.loads(text), model.evidence)
        .predict(rows)
        .equals(model.predict(rows))
    )


@pytest.mark.parametrize(
    "damage",
    [
        {"weight": [[0.5, 0], [0.2, 0.3]]},
        {"log_odds": [[0, NAN], [0, 0]]},
        {"error": [0.1, 0.1]},
        {"fatal": [[0, 2], [0, 0]]},
        {"axes": []},
        {"axes": "age"},
    ],
)
def test_unsound_data_are_refused(damage):
    with pytest.raises(ValueError, match="model's data"):
        GridModel.from_data(SMALL.to_data() | damage, SMALL.evidence)
