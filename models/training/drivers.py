"""What moves a model's risk across a whole cohort, by the `shap` library.

A live calculator explains its one patient with the model's own `explain`, which imports nothing.
"""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prognostica.data.fields import Field
from prognostica.models.core.model import RiskModel

_MOST_EXACT_INPUTS = 10
_ROWS_WORTH_COMPILING = 500


@dataclass(frozen=True)
class Drivers:
    """SHAP values of many rows. It holds their inputs, so a centre's must never be saved."""

    effects: pd.DataFrame
    """Each row's shift in risk, with a column for each driver."""
    values: pd.DataFrame
    """The value behind each effect, for the drivers that have one. NaN is a blank."""
    fields: Mapping[str, Field]
    """What each column of `values` measures."""
    basis: str
    """Whose rows they are."""

    @property
    def importance(self) -> dict[str, float]:
        """Each driver's mean absolute SHAP value, largest first."""
        return self.effects.abs().mean().sort_values(ascending=False, kind="stable").to_dict()


def inputs_read(model: RiskModel, values: pd.DataFrame) -> pd.DataFrame:
    """The model's inputs as it reads them: a blank takes its stand-in's value, if it has one."""
    inputs = values[list(model.inputs)].astype(float)
    stand_ins = {name: values[other] for name, other in model.stand_ins.items() if other in values}
    return inputs.fillna(stand_ins)


def shap_values(model: RiskModel, inputs: pd.DataFrame) -> pd.DataFrame:
    """How far each input moves each row's risk from that of a patient of whom nothing is known.

    Leaving an input out means leaving it blank. The values are exact for a model that is quick
    and has few inputs. Otherwise each row reveals its inputs in one random order and its reverse.
    """
    with warnings.catch_warnings(action="ignore", category=PendingDeprecationWarning):
        import shap

    def risk(rows: np.ndarray) -> np.ndarray:
        return model.predict(pd.DataFrame(rows, columns=inputs.columns))["risk"].to_numpy()

    def hide(known: np.ndarray, row: np.ndarray) -> np.ndarray:
        return np.where(known, row, np.nan)[None]

    width, rows = inputs.shape[1], inputs.to_numpy(dtype=float, copy=True)
    # shap's own masker hides inputs faster, but first takes many seconds to compile.
    masker = np.full((1, width), np.nan) if len(rows) > _ROWS_WORTH_COMPILING else hide
    # Rows with the same inputs are explained once, and so get the same values.
    _, first, place = np.unique(
        np.nan_to_num(rows, nan=np.inf), axis=0, return_index=True, return_inverse=True
    )
    if width <= _MOST_EXACT_INPUTS and model.quick_to_explain is None:
        found = shap.ExactExplainer(risk, masker)(rows[first], silent=True)
    else:
        explainer = shap.PermutationExplainer(risk, masker, seed=0)
        found = explainer(rows[first], max_evals=2 * width + 1, silent=True)
    return pd.DataFrame(found.values[place], inputs.index, list(model.inputs.values()))
