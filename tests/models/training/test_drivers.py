import numpy as np
import pytest

from prognostica.models.conditions import get_condition
from prognostica.models.conditions.drivers import built_in_drivers, cohort_drivers
from tests.models.training.cohorts import cohort_of, example, model_of


def test_the_plots_show_what_the_calculator_would():
    condition = get_condition("joint-damage")
    model, rows = condition.load_model(), condition.example_rows(12, 1)
    rows.loc[rows.index[:4], list(model.inputs)[-1]] = np.nan
    effects = cohort_drivers(condition, model, rows).effects.loc[rows.index]
    np.testing.assert_allclose(effects, model.explain(rows).contributions, atol=1e-9)


@pytest.mark.parametrize("name", ["joint-damage", "ssc", "ibd-covid"])
def test_built_values_belong_to_the_inputs_beside_them(name):
    condition = get_condition(name)
    model, drivers = condition.load_model(), built_in_drivers(condition)
    expected = model.explain(drivers.values.set_axis(list(model.inputs), axis=1)).contributions
    np.testing.assert_allclose(drivers.effects, expected, atol=1e-4)


def test_a_tolerated_change_of_f8_lowers_the_risk():
    condition = get_condition("fviii")
    drivers, name = built_in_drivers(condition), "Conservation across species"
    assert drivers.importance == pytest.approx(condition.load_performance().importance)
    assert drivers.effects[name].corr(drivers.values[name]) < -0.5


def test_a_retrained_models_values_add_up_to_its_risks():
    condition = get_condition("ssc")
    cohort = cohort_of("ssc", example("ssc"))
    model, rows = model_of(cohort, "logistic"), cohort.values[:15]
    drivers = cohort_drivers(condition, model, rows)
    unknown = model.predict(rows[:1].assign(**dict.fromkeys(model.inputs, np.nan)))["risk"].item()
    total = unknown + drivers.effects.sum(axis=1).loc[rows.index]
    np.testing.assert_allclose(total, model.predict(rows)["risk"], atol=1e-9)
    assert drivers.basis.startswith("Your patients (15 rows)")
