"""The one interface behind which every condition stands."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal, Protocol

import numpy as np
import pandas as pd

from prognostica.data.fields import Field

Numbering = Literal["hgvs", "legacy"] | None


@dataclass(frozen=True)
class Evidence:
    """What a number rests on. Every result, printout and command shows the label."""

    kind: Literal["real", "published", "local"]
    label: str
    detail: str


@dataclass(frozen=True)
class Explanation:
    """SHAP values on the risk scale: `baseline` plus a row of `contributions` is its risk."""

    baseline: float
    contributions: pd.DataFrame
    """One column per driver, named in a clinician's words; the index is that of the input."""


class RiskModel(Protocol):
    """A built-in or local model. `values` holds parsed fields and the condition's derived ones."""

    @property
    def evidence(self) -> Evidence:
        """What the model rests on."""

    @property
    def inputs(self) -> tuple[str, ...]:
        """Names of the fields that move the risk."""

    @property
    def average(self) -> float:
        """The share of the model's own study or cohort with the outcome."""

    def predict(self, values: pd.DataFrame) -> pd.DataFrame:
        """`risk`, `risk_low`, `risk_high` and any of `Condition.shares`, on the same index."""

    def explain(self, values: pd.DataFrame) -> Explanation:
        """What moved each row's risk from the baseline."""


@dataclass(frozen=True)
class Criterion:
    """A rule of eligibility, enforced wherever its field's value is known."""

    field: str
    accepts: Callable[[np.ndarray], np.ndarray]
    reason: str
    """Why there is no result, as a clause: "the study included no one under 12"."""
    unless_known: str = ""
    """A better measure of the same thing: where it has a value, this rule gives way."""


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
    risks: Mapping[str, float]
    reason: str


@dataclass(frozen=True)
class Outcome:
    """What `risk` is the probability of, and how a user's table records it."""

    field: Field
    label: str
    events: tuple[str, ...] = ("yes",)
    non_events: tuple[str, ...] = ("no",)
    """Any level that is in neither list is left out of validation and training."""
    supporting: tuple[Field, ...] = ()
    """Optional columns that `unsettled` reads, such as the length of follow-up."""
    unsettled: Callable[[pd.DataFrame], np.ndarray] | None = None
    """Marks rows whose recorded outcome cannot yet be counted."""
    unsettled_reason: str = ""
    opposite: str = "Not affected"
    """The label of those without the outcome."""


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


def _nothing_derived(values: pd.DataFrame, numbering: Numbering) -> pd.DataFrame:
    return pd.DataFrame(index=values.index)


@dataclass(frozen=True)
class Condition:
    """A condition, declared once. Declaring one loads no model and reads no file."""

    name: str
    title: str
    short_title: str
    icon: str
    """The name of a Material symbol."""
    question: str
    audience: str
    citation: str
    evidence: Evidence
    fields: tuple[Field, ...]
    """Every predictor, including those that only a locally trained model uses."""
    outcome: Outcome
    sentence: str
    """The result in plain words, with `{count}` for the number out of 100."""
    load_model: Callable[[], RiskModel]
    load_performance: Callable[[], Performance]
    example_rows: Callable[[int, int], pd.DataFrame]
    """Simulated patients with outcomes, as parsed values, given a count and a seed."""
    caveats: tuple[str, ...] = ()
    screening: tuple[Field, ...] = ()
    """Fields asked only to establish eligibility."""
    eligibility: tuple[Criterion, ...] = ()
    contradictions: tuple[Contradiction, ...] = ()
    examples: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """Teaching cases by title, each as the text of a table's row."""
    derive: Callable[[pd.DataFrame, Numbering], pd.DataFrame] = _nothing_derived
    """Columns worked out from parsed values. Text in a `problem` column bars that row's risk."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """The derived column that the built-in model reads in place of each blank field."""
    findings: Mapping[str, str] = field(default_factory=dict)
    """The derived text columns that are reported with a result, with their labels."""
    conclude: Callable[[RiskModel, pd.DataFrame], pd.DataFrame] | None = None
    """Text columns that a scored table gains from the model, such as a verdict."""
    conclusions: Mapping[str, str] = field(default_factory=dict)
    """Those of its columns that a calculator shows, with their labels."""
    other_estimates: Callable[[pd.DataFrame], OtherEstimates] | None = None
    """What stands beside the built-in model's result, given one patient's values."""
    shares: Mapping[str, str] = field(default_factory=dict)
    """Predicted columns that sum to one, mildest first, with their labels."""
    case_mix: Mapping[str, str] = field(default_factory=dict)
    """The study's own summary of each field, to set beside a centre's."""

    @property
    def inputs(self) -> tuple[Field, ...]:
        """Every field that a form or a table to be scored may hold."""
        return self.fields + self.screening

    def input(self, name: str) -> Field:
        """The input with this name."""
        return next(item for item in self.inputs if item.name == name)
