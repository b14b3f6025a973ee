"""The model behind every calculator that rests on published summaries.

It is a grid over the inputs. Each cell holds how common such patients are, their log-odds and the
uncertainty of those log-odds. A blank is averaged over the cells that agree with what is known.
"""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from prognostica.data import store
from prognostica.data.published.figures import Z_95
from prognostica.models.core.condition import Condition
from prognostica.models.core.model import Evidence, Explanation, RiskModel
from prognostica.models.core.shapley import coalitions
from prognostica.models.metrics.logistic import expit

MODEL_FILE = "model.npz"
MAX_CELLS = 2_000_000
MAX_INPUTS = 10
_MAX_LOG_ODDS = 30
_LOOKUPS_PER_BLOCK = 1 << 17
_WORTH_REMEMBERING = 5000
_MOST_REMEMBERED = 150_000


@dataclass(frozen=True, eq=False)
class Axis:
    """One input. Beyond its first and last knot the risk stays level."""

    field: str
    label: str
    knots: np.ndarray
    continuous: bool
    """Whether values fall between the knots, and are interpolated."""
    stand_in: str = ""
    """A derived column that is read where the field is blank."""


class _Tables(NamedTuple):
    """The grid's means, for each combination of known and blank inputs."""

    risk: np.ndarray
    centre: np.ndarray
    """Of the log-odds."""
    spread: np.ndarray
    """The cells' own uncertainty, plus how much the cells that a blank allows differ."""
    died: np.ndarray | None


@dataclass(frozen=True, eq=False)
class GridModel(RiskModel):
    """A model that is pure data. Every array has one dimension per axis."""

    evidence: Evidence
    axes: tuple[Axis, ...]
    weight: np.ndarray
    log_odds: np.ndarray
    error: np.ndarray
    """The standard error of the log-odds, from sampling and from stated assumptions."""
    fatal: np.ndarray | None = None
    """Where there are three outcomes: the share of events that are deaths."""

    @property
    def inputs(self) -> dict[str, str]:
        return {axis.field: axis.label for axis in self.axes}

    @property
    def stand_ins(self) -> dict[str, str]:
        return {axis.field: axis.stand_in for axis in self.axes if axis.stand_in}

    @cached_property
    def average(self) -> float:  # type: ignore[override]
        """The risk when nothing is known."""
        return float(self._tables.risk[0])

    def predict(self, values: pd.DataFrame) -> pd.DataFrame:
        """The risk and its 95% interval, and the three outcomes where there are three."""
        corners, tables = self._corners(values), self._tables

        def read(table: np.ndarray) -> np.ndarray:
            return np.asarray(sum(share * table[cells] for cells, share in corners))

        risk, centre, margin = read(tables.risk), read(tables.centre), Z_95 * read(tables.spread)
        columns = {
            "risk": risk,
            "risk_low": np.minimum(expit(centre - margin), risk),
            "risk_high": np.maximum(expit(centre + margin), risk),
        }
        if tables.died is not None:
            died = read(tables.died)
            columns |= {"p_outpatient": 1 - risk, "p_recovered": risk - died, "p_died": died}
        return pd.DataFrame(columns, index=values.index)

    def explain(self, values: pd.DataFrame) -> Explanation:
        """Exact Shapley values, where leaving an input out means leaving it blank."""
        corners = self._corners(values)
        # Shapley values are linear, so those between knots are a blend of those at the knots.
        needed = np.zeros(len(self._tables.risk), dtype=bool)
        for cells, _ in corners:
            needed[cells] = True
        distinct, position = np.flatnonzero(needed), np.empty(len(needed), dtype=np.int32)
        position[distinct] = np.arange(len(distinct))
        at_knots = self._remembered_shapley(distinct)
        effects = sum(share[:, None] * at_knots.take(position[at], 0) for at, share in corners)
        labels = [axis.label for axis in self.axes]
        return Explanation(self.average, pd.DataFrame(effects, values.index, labels))

    def usual_answers(self, patient: pd.DataFrame, names: Sequence[str]) -> dict[str, pd.Series]:
        """The knots, with their shares among those who agree with the patient's other answers."""
        nearest = {
            axis.field: np.abs(axis.knots - given).argmin()
            for axis in self.axes
            if not np.isnan(given := _given(patient, axis)[0])
        }
        found = {}
        for axis in (axis for axis in self.axes if axis.field in names):
            free = [name for name in self.inputs if name == axis.field or name not in nearest]
            alike = self.weight[*(slice(None) if n in free else nearest[n] for n in self.inputs)]
            weight = np.einsum(alike, range(len(free)), [free.index(axis.field)])
            found[axis.field] = pd.Series(weight / weight.sum(), axis.knots)
        return found

    def to_data(self) -> dict[str, Any]:
        """The whole model as plain values and arrays."""
        grids = {name: getattr(self, name) for name in ("weight", "log_odds", "error", "fatal")}
        return {"axes": [asdict(axis) for axis in self.axes], **grids}

    @classmethod
    def from_data(cls, data: Mapping[str, Any], evidence: Evidence) -> GridModel:
        """The inverse of `to_data`. Raises ValueError if the data are not a sound model."""
        try:
            axes = tuple(
                Axis(**(axis | {"knots": np.asarray(axis["knots"], dtype=float)}))
                for axis in data["axes"]
            )
            grids = [np.asarray(data[k], dtype=float) for k in ("weight", "log_odds", "error")]
            fatal = None if data["fatal"] is None else np.asarray(data["fatal"], dtype=float)
            model = cls(evidence, axes, grids[0], grids[1], grids[2], fatal)
        except (KeyError, TypeError, IndexError, OverflowError) as error:
            raise ValueError("the model's data are incomplete") from error
        if not (model._has_sound_axes() and model._has_sound_grids()):
            raise ValueError("the model's data are out of range")
        return model

    def _has_sound_axes(self) -> bool:
        labels = [axis.label for axis in self.axes]
        texts = [*self.inputs, *labels, *self.stand_ins.values()]
        return (
            0 < len(self.axes) <= MAX_INPUTS
            and all(isinstance(text, str) for text in texts)
            and len(set(self.inputs)) == len(set(labels)) == len(self.axes)
            and all(
                isinstance(axis.continuous, bool)
                and axis.knots.ndim == 1
                and len(axis.knots) > 1
                and (np.abs(axis.knots) < 1e9).all()
                and (np.diff(axis.knots) > 1e-9).all()
                for axis in self.axes
            )
            and np.prod(self._shape, dtype=float) <= MAX_CELLS
        )

    def _has_sound_grids(self) -> bool:
        limits = [
            (self.weight, 1e-100, 1),
            (self.log_odds, -_MAX_LOG_ODDS, _MAX_LOG_ODDS),
            (self.error, 0, _MAX_LOG_ODDS),
            (self.fatal, 0, 1),
        ]
        shape = tuple(len(axis.knots) for axis in self.axes)
        return all(
            grid is None or (grid.shape == shape and ((grid >= low) & (grid <= high)).all())
            for grid, low, high in limits
        )

    @property
    def _shape(self) -> tuple[int, ...]:
        """The shape of the lookup tables, in which place 0 of each axis means "blank"."""
        return tuple(len(axis.knots) + 1 for axis in self.axes)

    @cached_property
    def _strides(self) -> np.ndarray:
        return np.cumprod((1, *self._shape[:0:-1]))[::-1]

    @cached_property
    def _tables(self) -> _Tables:
        totals = _with_sums(self.weight)

        def averaged(grid: np.ndarray) -> np.ndarray:
            table = _with_sums(self.weight * grid)
            table /= totals
            return table

        # Each table can take 16 MB, so the arithmetic is done in place.
        centre = averaged(self.log_odds)
        spread = averaged(self.error**2 + self.log_odds**2)
        spread -= centre**2
        np.sqrt(spread.clip(0, out=spread), out=spread)
        risk = expit(self.log_odds)
        died = None if self.fatal is None else averaged(risk * self.fatal)
        return _Tables(averaged(risk), centre, spread, died)

    def _corners(self, values: pd.DataFrame) -> list[tuple[np.ndarray, np.ndarray]]:
        """The table cells around each row, and the share that each contributes."""
        lowest, between = np.zeros(len(values), dtype=np.intp), []
        for axis, size, stride in zip(self.axes, self._shape, self._strides, strict=True):
            # A blank has no place among the knots, and gets 0.
            place = np.fmax(np.interp(_given(values, axis), axis.knots, np.arange(1, size)), 0)
            below = place.astype(np.intp)
            lowest += below * stride
            if axis.continuous:
                between.append([(0, 1 + below - place), ((place > below) * stride, place - below)])
        corners = [(lowest, np.ones(len(values)))]
        for steps in between:
            corners = [(at + step, share * part) for at, share in corners for step, part in steps]
        return corners

    @cached_property
    def _explained(self) -> list[tuple[np.ndarray, np.ndarray]]:
        """Sorted cells and their Shapley values, as one item so that threads can replace it."""
        return [(np.array([len(self._tables.risk)]), np.zeros((1, len(self.axes))))]

    def _remembered_shapley(self, cells: np.ndarray) -> np.ndarray:
        """A large table comes in batches, whose patients fall in much the same cells."""
        if len(cells) < _WORTH_REMEMBERING:
            return self._shapley(cells)
        known, effects = self._explained[0]
        places = known.searchsorted(cells)
        new = known[places] != cells
        found = effects[places]
        found[new] = self._shapley(cells[new])
        if len(known) < _MOST_REMEMBERED:
            known = np.insert(known, places[new], cells[new])
            self._explained[0] = known, np.insert(effects, places[new], found[new], axis=0)
        return found

    def _shapley(self, cells: np.ndarray) -> np.ndarray:
        members, coefficients = coalitions(len(self.axes))
        offsets = np.column_stack(np.unravel_index(cells, self._shape)) * self._strides.astype(
            float
        )
        effects = np.empty(offsets.shape)
        block = _LOOKUPS_PER_BLOCK // len(members)
        for start in range(0, len(cells), block):
            rows = slice(start, start + block)
            effects[rows] = (
                self._tables.risk[(offsets[rows] @ members.T).astype(np.intp)] @ coefficients
            )
        return np.where(offsets == 0, 0.0, effects)


def load_model(condition: Condition, target: str = "") -> GridModel:
    """A condition's built-in model, or the grid over its inputs that another target built."""
    arrays = store.read_arrays(target or condition.name, MODEL_FILE)
    axes = [
        {
            "field": field,
            "label": condition.input(field).label,
            "knots": arrays[field],
            "continuous": continuous,
            "stand_in": condition.stand_ins.get(field, ""),
        }
        for field, continuous in zip(
            arrays["fields"].tolist(), arrays["continuous"].tolist(), strict=True
        )
    ]
    return GridModel.from_data({"fatal": None, **arrays, "axes": axes}, condition.evidence)


def _given(values: pd.DataFrame, axis: Axis) -> np.ndarray:
    given = values[axis.field].to_numpy(dtype=float)
    if axis.stand_in and axis.stand_in in values:
        return np.where(np.isnan(given), values[axis.stand_in].to_numpy(dtype=float), given)
    return given


def _with_sums(grid: np.ndarray) -> np.ndarray:
    """The grid, flattened, with its sum along each axis put in front of that axis."""
    table, known = np.empty(np.add(grid.shape, 1)), (slice(1, None),) * grid.ndim
    table[known] = grid
    for axis in reversed(range(grid.ndim)):
        table[(*known[:axis], slice(1))] = table[known[: axis + 1]].sum(axis, keepdims=True)
    return table.ravel()
