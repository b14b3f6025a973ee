"""The declaration of one input: forms, templates, validation and labels all derive from it."""

from dataclasses import dataclass
from enum import Enum, auto

import numpy as np


class Kind(Enum):
    """How a value is read. All but TEXT become floats, with NaN for unknown."""

    NUMBER = auto()
    INTEGER = auto()
    YES_NO = auto()  # 1 or 0
    CHOICE = auto()  # the level's index
    TEXT = auto()


@dataclass(frozen=True)
class Level:
    """One answer to a CHOICE field. `name` is its spelling in files."""

    name: str
    label: str
    aliases: tuple[str, ...] = ()
    help: str = ""


YES_NO_LEVELS = (
    Level("no", "No", ("n", "0", "false", "f", "absent", "negative", "neg", "never", "none")),
    Level("yes", "Yes", ("y", "1", "true", "t", "present", "positive", "pos")),
)


@dataclass(frozen=True)
class Field:
    """One column of a user's table and one control of a form."""

    name: str
    label: str
    kind: Kind
    unit: str = ""
    minimum: float = -np.inf
    maximum: float = np.inf
    levels: tuple[Level, ...] = ()
    ordered: bool = False
    aliases: tuple[str, ...] = ()
    help: str = ""
    required: bool = False
    group: str = ""
    """Fields of one group are shown together on the form."""
    range_hint: str = ""
    """Added to the message for a value out of range, to name the likely mistake."""
    wrong_units: tuple[str, ...] = ()
    """Units that, named in a column's header, mean that its values are on another scale."""
    same_units: tuple[str, ...] = ()
    """Other names for the field's own unit."""
    other_meanings: tuple[str, ...] = ()
    """Words that, in a header's brackets, make it another thing: "Age (at diagnosis)"."""
    members: tuple[tuple[str, ...], ...] = ()
    """For a class of drug: each drug's spellings. Any of their columns can make it yes."""
    assay_limit: float | None = None
    """Where set, `<x` with x at most this is read as a value just under x."""
    words: tuple[tuple[str, float], ...] = ()
    """Words that stand for a number, such as "none" in a count."""
    parts: tuple[str, ...] = ()
    """For a total: the items of its scoring aid, each from 0 to maximum / len(parts)."""
    mark: str = ""
    """A word that, alone in a header's brackets, is read as standing before each cell's text."""
    stand_in: str = ""
    """A text field that is read in this one's place where this one is absent or blank."""
    study_median: float | None = None
    """Where another unit would also fall in range: a column far from this is asked about."""

    @property
    def choices(self) -> tuple[Level, ...]:
        """The levels in the order of their codes; empty for numbers and text."""
        return YES_NO_LEVELS if self.kind is Kind.YES_NO else self.levels

    @property
    def is_yes_no(self) -> bool:
        """Whether the answers are no and yes, as a tick or a checkbox gives them."""
        return [level.name for level in self.choices] == ["no", "yes"]

    @property
    def title(self) -> str:
        """The label with its unit."""
        return f"{self.label} ({self.unit})".replace(") (", ", ") if self.unit else self.label

    def code(self, level: str) -> int:
        """The parsed value of the level with this name."""
        return [choice.name for choice in self.choices].index(level)

    def describe(self, value: float | str) -> str:
        """A parsed value in words, with its unit."""
        if isinstance(value, str):
            return value or "Unknown"
        if np.isnan(value):
            return "Unknown"
        if self.choices:
            return self.choices[int(value)].label
        unit = "× reference" if self.unit == "ratio" else self.unit
        return f"{value:g} {unit}".replace(" %", "%").strip()
