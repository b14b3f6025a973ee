"""A condition as a value: all that the pages, the command and the API know of it.

Its functions are named ones or `Deferred`, never lambdas, so that it can go to another process.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import BinaryIO

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.data.fields import Field
from prognostica.data.tables import Table
from prognostica.models.core.deferred import Deferred
from prognostica.models.core.model import Evidence, RiskModel
from prognostica.models.core.stored import Data

Conventions = Mapping[str, str]
"""How a table names things: the name of a level for any of `Condition.conventions`."""


@dataclass(frozen=True)
class Criterion:
    """A rule of eligibility, enforced wherever its field's value is known."""

    field: str
    reason: str
    """Why there is no result, as a clause: "the study included no one under 12"."""
    at_least: float = -np.inf
    at_most: float = np.inf
    below: float = np.inf
    unless_known: str = ""
    """A better measure of the same thing: where it has a value, this rule gives way."""

    def accepts(self, values: np.ndarray) -> np.ndarray:
        """Marks the values that meet the rule."""
        return (values >= self.at_least) & (values <= self.at_most) & (values < self.below)


@dataclass(frozen=True)
class Contradiction:
    """Answers that cannot all be true of one patient, who therefore gets no risk."""

    field: str
    """The answer that the message is about."""
    holds: Callable[[pd.DataFrame], np.ndarray | pd.Series]
    """Marks the rows at fault. A blank contradicts nothing."""
    reason: str


@dataclass(frozen=True)
class OtherEstimates:
    """Risks from other sources that stand beside a result, with why they differ from it."""

    title: str
    risks: Mapping[str, Mapping[str, float]]
    """By label: `risk`, with `risk_low` and `risk_high` where there is an interval."""
    reason: str
    qualifies: bool = False
    """Whether the result would mislead without them. They then go wherever it goes."""


@dataclass(frozen=True)
class Outcome:
    """What `risk` is the probability of, and how a user's table records it."""

    field: Field
    label: str
    events: tuple[str, ...] = ("yes",)
    non_events: tuple[str, ...] = ("no",)
    """Any level that is in neither list is left out of validation and training."""
    opposite: str = "Not affected"
    """The label of those without the outcome."""
    time: Field | None = None
    """The optional column of time to the outcome or last contact. See `follow_up_field`."""
    horizon: float | None = None
    """The time by which `risk` applies, in the unit of `time`."""
    entry: Field | None = None
    """The optional column of the time at which a patient was first seen, on the same clock."""


@dataclass(frozen=True)
class Panel:
    """A titled table for the performance page, drawn as lines too where `x` is set."""

    title: str
    text: str
    table: pd.DataFrame
    x: str = ""
    lines: tuple[str, ...] = ()


@dataclass(frozen=True)
class Performance:
    """All that the performance page shows for a built-in model."""

    outcome: np.ndarray
    risks: Mapping[str, np.ndarray]
    """Held-out risks by model name. The calculator's model comes first."""
    method: str
    threshold: float
    importance: Mapping[str, float]
    """Mean absolute SHAP value, on the risk scale, by driver."""
    reported: pd.DataFrame
    """The paper's own results, as text columns ready to show."""
    model_card: Mapping[str, str]
    """TRIPOD+AI heading to text."""
    panels: tuple[Panel, ...] = ()
    study_size: int | None = None
    """Set when the patients are simulated: intervals are then those of a study this large."""
    unit: str = "patients"
    """What the rows are, in the plural."""


@dataclass(frozen=True)
class Grouping:
    """Which rows of a table are one case. They share a fold, and count once in an interval."""

    noun: str = "patient"
    columns: tuple[str, ...] = ()
    """The derived columns in which one case's rows agree. With none, it is found by its ID."""
    rule: str = ""
    """The same in a sentence, for a report."""
    unscorable: str = "a value unreadable, impossible, or required but blank"
    """Why a row with no risk is left out."""


@dataclass(frozen=True)
class Refit:
    """The built-in model's own way of learning from a centre's cases."""

    name: str
    label: str
    fit: Callable[..., tuple[Callable[[pd.DataFrame], np.ndarray], Callable[[], RiskModel]]]
    """Given a cohort and any rows that it must not see: a function of risks, and one of a model."""
    most_cases: int


@dataclass(frozen=True)
class Retraining:
    """How to retrain where the declared fields are no features for a classifier."""

    fields: tuple[Field, ...]
    features: Callable[[pd.DataFrame], pd.DataFrame]
    """The values of those fields."""
    barred: str
    """Why such a classifier is compared but cannot be chosen."""
    refit: Refit | None = None

    def without_refit(self) -> Retraining:
        """The same for a model that is not the built-in one."""
        return replace(self, refit=None)


def _no_model() -> RiskModel:
    raise InputError("No model comes with this condition.")


def _no_examples(count: int, seed: int) -> pd.DataFrame:
    raise InputError("No example patients come with this condition.")


def _no_performance() -> Performance:
    raise InputError("No figures come with this model. Validate it on your own patients.")


def _nothing_derived(values: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    return pd.DataFrame(index=values.index)


_BY_PATIENT = Grouping()
_READ_GRID = Deferred("prognostica.models.core.grid:GridModel.from_data")


@dataclass(frozen=True, kw_only=True)
class Condition:
    """A condition, declared once. Declaring one loads no model and reads no file."""

    name: str
    title: str
    short_title: str = ""
    """For the navigation, where the title is too long."""
    icon: str = "calculate"
    """The name of a Material symbol."""
    question: str = ""
    audience: str = ""
    citation: str = ""
    evidence: Evidence
    fields: tuple[Field, ...]
    """Every predictor, including those that only a locally trained model uses."""
    outcome: Outcome
    sentence: str = "Of 100 patients with these findings, about {count} would have this outcome."
    """The result in plain words, with `{count}` for the number out of 100."""
    load_model: Callable[[], RiskModel] = _no_model
    example_rows: Callable[[int, int], pd.DataFrame] = _no_examples
    """Simulated patients with outcomes, as parsed values, given a count and a seed."""
    load_performance: Callable[[], Performance] = _no_performance
    model_name: str = "built-in model"
    read_model: Callable[[Data, Evidence], RiskModel] = _READ_GRID
    """The inverse of the built-in model's `to_data`. It raises ValueError for unsound data."""
    saved_forms: tuple[str, ...] = ("recalibrated", "retrained")
    """The forms that a centre's model can take."""
    grouping: Grouping = _BY_PATIENT
    algorithms: tuple[str, ...] = ()
    """Those of the catalogue that are tried on a centre's rows, besides logistic regression."""
    retraining: Retraining | None = None
    drivers: Deferred | None = None
    """Gives the values for the Drivers plots, where the drivers are not the model's inputs."""
    caveats: tuple[str, ...] = ()
    """Of the built-in model. The first is the main one, which goes into the notes."""
    era: str = ""
    """When the built-in model's risks held, if no longer: "in 2020–21"."""
    screening: tuple[Field, ...] = ()
    """Fields asked only to establish eligibility."""
    eligibility: tuple[Criterion, ...] = ()
    contradictions: tuple[Contradiction, ...] = ()
    examples: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Teaching cases by title, each as the text of a table's row."""
    derive: Callable[[pd.DataFrame, Conventions], pd.DataFrame] = _nothing_derived
    """Columns worked out from parsed values. Text in a `problem` column bars that row's risk.

    It may begin with a field's name and a colon.
    """
    conventions: tuple[Field, ...] = ()
    """The choices that `derive` may be told for a whole table, such as its numbering."""
    read_file: Callable[[BinaryIO, Conventions], Table | None] | None = None
    """Reads a format of the condition's own. It gives None for any other file."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """The derived column that the built-in model reads in place of each blank field."""
    findings: Mapping[str, str] = field(default_factory=dict)
    """The derived text columns that are reported with a result, with their labels."""
    conclude: Callable[[RiskModel, pd.DataFrame], pd.DataFrame] | None = None
    """Text columns that a scored table gains from the model, such as a verdict."""
    conclusions: Mapping[str, str] = field(default_factory=dict)
    """Those of its columns that a calculator shows, with their labels."""
    listed: Mapping[str, str] = field(default_factory=dict)
    """The findings and conclusions that a list of scores shows, with their labels."""
    related_pages: Mapping[str, str] = field(default_factory=dict)
    """Other pages that draw on the model in use, with the words of a link to each."""
    other_estimates: Callable[[pd.DataFrame, Mapping[str, float]], OtherEstimates] | None = None
    """What stands beside the built-in model's result, given one patient's values and risks."""
    shares: Mapping[str, str] = field(default_factory=dict)
    """Predicted columns that sum to one, mildest first, with their labels."""
    case_mix: Mapping[str, str] = field(default_factory=dict)
    """The study's own summary of each field, to set beside a centre's."""
    answers: tuple[str, ...] = ()
    """Further derived columns of a scored table. `conclude` may fill one in for scored rows."""
    declared: bool = False
    """Whether it is wholly data, as `declare` makes one. Its model files then carry it."""

    @property
    def inputs(self) -> tuple[Field, ...]:
        """Every field that a form or a table to be scored may hold."""
        return self.fields + self.screening

    @property
    def has_examples(self) -> bool:
        """Whether `example_rows` can simulate patients."""
        return self.example_rows is not _no_examples

    @property
    def event_shares(self) -> tuple[str, ...]:
        """The `shares` that add up to the risk."""
        return tuple(self.shares)[-len(self.outcome.events) :]

    def input(self, name: str) -> Field:
        """The input with this name."""
        return next(item for item in self.inputs if item.name == name)
