"""Parts that the three conditions' declarations share."""

from prognostica.data.fields import YES_NO_LEVELS, Field, Kind, Level
from prognostica.models.core.condition import Criterion

SCREENING = "Who it is for"
SEXES = (
    Level("female", "Female", ("f", "woman", "girl")),
    Level("male", "Male", ("m", "man", "boy")),
)


def age_field(help_text: str, group: str, *, required: bool = True) -> Field:
    """Age in years."""
    aliases = ("age at assessment", "age at visit", "patient age", "current age")
    return Field(
        "age",
        "Age",
        Kind.NUMBER,
        "years",
        0,
        110,
        aliases=aliases,
        other_meanings=("diagnosis", "diagnosed", "dx", "onset", "first", "death", "group", "band"),
        help=help_text,
        required=required,
        group=group,
    )


def sex_field(help_text: str, group: str) -> Field:
    """Sex, by word or initial: numeric codes differ from file to file."""
    return Field(
        "sex", "Sex", Kind.CHOICE, levels=SEXES, aliases=("gender",), help=help_text, group=group
    )


def yes_no(name: str, label: str, help_text: str, group: str, *aliases: str) -> Field:
    """A question answered yes or no."""
    return Field(name, label, Kind.YES_NO, aliases=aliases, help=help_text, group=group)


def yes_no_levels(no: tuple[str, ...], yes: tuple[str, ...]) -> tuple[Level, ...]:
    """No and yes, each with further spellings."""
    return tuple(
        Level(level.name, level.label, level.aliases + more)
        for level, more in zip(YES_NO_LEVELS, (no, yes), strict=True)
    )


def excludes(field: str, reason: str) -> Criterion:
    """A yes/no question whose "yes" puts the patient outside the study's group."""
    return Criterion(field, reason, at_most=0)
