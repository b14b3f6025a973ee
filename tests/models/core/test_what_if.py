"""What a patient's other answers could be."""

import numpy as np
import pandas as pd
import pytest

from prognostica.models.conditions import get_condition
from prognostica.models.core.grid import Axis, GridModel
from prognostica.models.core.model import Evidence
from prognostica.models.core.scoring import score_patient
from prognostica.models.core.what_if import vary, widths_if_known


def test_an_expected_width_weighs_each_answer_by_how_often_such_patients_give_it():
    axes = tuple(Axis(name, name, np.arange(2.0), continuous=False) for name in ("old", "ill"))
    weight, error = np.array([[0.45, 0.05], [0.2, 0.3]]), np.array([[1.0, 1.0], [0.1, 0.5]])
    model = GridModel(Evidence("published", "", ""), axes, weight, np.zeros((2, 2)), error)
    width = np.tanh(1.959964 * error / 2)
    found = widths_if_known(model, pd.DataFrame({"old": [1.0], "ill": [np.nan]}))
    assert found == pytest.approx({"ill": 0.4 * width[1, 0] + 0.6 * width[1, 1]})


@pytest.mark.parametrize(
    ("name", "field", "answers", "ends"),
    [
        ("joint-damage", "age", {"age": "40"}, (12.5, 80)),
        ("joint-damage", "age", {"age": "93"}, (12.5, 93)),
        ("ibd-covid", "age", {"age": "40"}, (2.5, 87.5)),
        ("ibd-covid", "comorbidities", {"age": "40"}, (0, 3)),
        ("ssc", "age_at_onset", {"mrss": "9"}, (20, 80)),
    ],
)
def test_a_curve_keeps_to_values_that_patients_have(name, field, answers, ends):
    condition = get_condition(name)
    model = condition.load_model()
    patient = score_patient(condition, answers, model).values
    values = vary(condition, model, patient, condition.input(field))["value"]
    assert (values.min(), values.max()) == pytest.approx(ends)
