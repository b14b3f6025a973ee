"""The columns that can hold a follow-up time."""

from dataclasses import replace

from prognostica.data.fields import Field, Kind
from prognostica.models.core.condition import Outcome

DAYS_IN = {"years": 365.25, "months": 365.25 / 12, "days": 1.0}
_LONGEST_DAYS = 120 * 365.25
_NAMES = ("follow up", "follow up time", "fu", "fu time", "survival time", "time to event", "time")


def follow_up_field(unit: str = "years") -> Field:
    """The column of follow-up time, in years, months or days."""
    return Field(
        f"follow_up_{unit}",
        "Follow-up",
        Kind.NUMBER,
        unit,
        0,
        _LONGEST_DAYS / DAYS_IN[unit],
        aliases=(*_spellings(unit), *_NAMES),
        help="To the outcome or last contact. A patient counts for as long as they were seen.",
    )


def time_fields(outcome: Outcome) -> tuple[Field, ...]:
    """The outcome's own column of time, then the same in each other unit. A table needs one."""
    if not (own := outcome.time):
        return ()
    units = [unit for unit in DAYS_IN if unit != own.unit] if own.unit in DAYS_IN else []
    others = (
        replace(
            follow_up_field(unit),
            label=f"{own.label} in {unit}",
            aliases=_spellings(unit),
            help=own.help,
        )
        for unit in units
    )
    return (own, *(field for field in others if field.name != own.name))


def _spellings(unit: str) -> tuple[str, ...]:
    after = (f"{name} {unit}" for name in (*_NAMES, "survival"))
    return (*after, f"{unit} of follow up", f"{unit} follow up", f"{unit} followed")
