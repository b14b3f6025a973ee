"""Reading a reported factor VIII activity by the paper's rules."""

import re
from dataclasses import dataclass
from enum import Enum
from math import isnan

from prognostica.data.fields import Field, Kind
from prognostica.data.values import parse_answers

_NUMBER = Field("number", "Activity", Kind.NUMBER, minimum=0)
_UNITS = re.compile(r"%|i?u/dl")
_RANGE_MARK = re.compile(r"[-–—−]|to")
# The paper reads ">5" as 5, which would be moderate. We keep its number and the report's class.
_SUBSTITUTIONS = {
    ("<", 1.0): (0.0, "severe"),
    (">", 5.0): (5.0, "mild"),
    ("<", 10.0): (10.0, "mild"),
    ("<", 11.0): (11.0, "mild"),
}


class Fault(Enum):
    """Why an activity cannot be used."""

    NOT_A_NUMBER = "Activity is not a number"
    TOO_HIGH = "Activity above 100%"
    AMBIGUOUS = "Activity fits more than one class"


@dataclass(frozen=True)
class Activity:
    """A usable activity, and what was done to the text to get it."""

    percent: float
    severity: str
    change: str = ""


def severity_of(percent: float) -> str:
    """Severe below 1%, moderate from 1% to 5%, and mild above."""
    return "severe" if percent < 1 else "moderate" if percent <= 5 else "mild"


def read_activity(text: str) -> Activity | Fault:
    """A number, a bound such as "<1" or a range such as "10-24", in % of normal."""
    bare = _UNITS.sub(" ", text.lower()).strip()
    sign, rest = (bare[0], bare[1:]) if bare.startswith(("<", ">")) else ("", bare)
    if not isnan(number := _number(rest)):
        return _read_value(sign, number, text.strip())
    ends = [_number(end) for end in _RANGE_MARK.split(rest, maxsplit=2)]
    if len(ends) != 2 or sign == ">" or any(map(isnan, ends)):
        return Fault.NOT_A_NUMBER
    return _read_range(sign == "<", ends[0], ends[1], text.strip())


def _number(text: str) -> float:
    values, _ = parse_answers({_NUMBER.name: text}, [_NUMBER])
    return float(values[_NUMBER.name])


def _read_value(sign: str, number: float, text: str) -> Activity | Fault:
    if number > 100 or (sign, number) == (">", 100):
        return Fault.TOO_HIGH
    if not sign:
        return Activity(number, severity_of(number))
    if sign == "<" and number < 1:
        number = 1
    if (sign, number) in _SUBSTITUTIONS:
        percent, severity = _SUBSTITUTIONS[sign, number]
    elif sign == ">" and number > 5:
        percent, severity = number, "mild"
    else:
        return Fault.AMBIGUOUS
    return Activity(percent, severity, f"Read {text} as {percent:g}")


def _read_range(open_below: bool, first: float, second: float, text: str) -> Activity | Fault:
    if max(first, second) > 100:
        return Fault.TOO_HIGH
    low = 0 if open_below else first
    if severity_of(low) != severity_of(second):
        return Fault.AMBIGUOUS
    middle = (low + second) / 2
    return Activity(middle, severity_of(middle), f"Read {text} as its midpoint, {middle:g}")
