"""The text in the boxes of the form for a model, to and from the entries of its file."""

import csv
import re
from collections.abc import Mapping

from prognostica.data.errors import InputError
from prognostica.models.core.equations.parser import EquationError, parse
from prognostica.models.core.equations.typed import risks_by_total
from prognostica.models.core.follow_up import DAYS_IN
from prognostica.models.core.saved.declaration import MAX_FIELDS
from prognostica.models.core.stored import Data

_TEXTS = ("title", "outcome", "citation", "audience", "kind", "equation", "outcome_column")
_TIME = ("time_column", "time_unit")
_NUMBER = r"[-−]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?"
_RANGE = re.compile(rf"({_NUMBER}) *(?:to|–|-) *({_NUMBER})(,? *whole)?")
OWN_UNIT = "the column's unit"


def input_names(equation: str) -> tuple[str, ...]:
    """The inputs that an equation names. It raises InputError if it cannot be read."""
    try:
        return parse(equation).names[: MAX_FIELDS + 1] if equation.strip() else ()
    except EquationError as error:
        raise InputError(f"The equation cannot be read: {error}.") from error


def to_entries(answers: Mapping[str, str]) -> Data:
    """What the file would hold. A box that the chosen kind of model hides is left out."""
    given = {key: text.strip() for key, text in answers.items() if text and text.strip()}
    entries: Data = {key: given[key] for key in (*_TEXTS, *_TIME) if key in given}
    kind, unit = given.get("kind"), given.get("horizon_unit", "years")
    numbers = {"average_risk": "average_risk"}
    numbers["horizon"] = f"horizon_{unit}" if unit in DAYS_IN else "horizon"
    numbers |= {"baseline_survival": "baseline_survival"} if kind == "cox" else {}
    entries |= {key: _number(given[box]) for box, key in numbers.items() if box in given}
    if kind != "points" and "covariance" in given:
        entries["covariance"] = [_numbers(line) for line in _lines(given["covariance"])]
    names = input_names(given.get("equation", ""))
    # The calculator asks in the order of the file that filled the form, if one did.
    listed = [name for name in given.get("order", "").split("\n") if name in names]
    entries["inputs"] = {name: _input(given, name) for name in (*listed, *names)}
    if kind == "points" and "risks" in given:
        entries["risks"] = {}
        for line in _lines(given["risks"]):
            total, equals, risks = (part.strip(' "') for part in line.rpartition("="))
            if not equals or total in entries["risks"]:
                raise InputError("Give each total once, on a line of its own, such as 3 = 0.12.")
            entries["risks"][total] = _numbers(risks)
    return entries


def to_answers(entries: Data) -> dict[str, str]:
    """The boxes' text for entries that are known to be sound."""
    keys = (*_TEXTS, *_TIME, "baseline_survival", "average_risk")
    answers = {key: _text(entries[key]) for key in keys if key in entries}
    answers["kind"] = answers["kind"].strip().lower()
    for key in entries:
        if key.startswith("horizon"):
            unit = key.partition("_")[2] or OWN_UNIT
            answers |= {"horizon": _text(entries[key]), "horizon_unit": unit}
    answers["order"] = "\n".join(entries["inputs"])
    answers["covariance"] = "\n".join(map(_text, entries.get("covariance", ())))
    risks = risks_by_total(entries.get("risks", {}))
    answers["risks"] = "\n".join(f"{total} = {_text(risk)}" for total, risk in risks)
    for name, given in entries["inputs"].items():
        answers |= {f"{key}.{name}": _text(value) for key, value in given.items()}
        ends = " to ".join(map(_text, given.get("range", ()))) + ", whole" * given.get("whole", 0)
        answers[f"values.{name}"] = answers.get(f"levels.{name}", ends)
    return answers


def _input(given: Mapping[str, str], name: str) -> Data:
    keys = ("label", "unit", "help", "if_blank", "reference")
    entries: Data = {key: given[f"{key}.{name}"] for key in keys if f"{key}.{name}" in given}
    values = " ".join(given.get(f"values.{name}", "").split())
    if found := _RANGE.fullmatch(values):
        entries |= {"range": [_number(found[1]), _number(found[2])], "whole": bool(found[3])}
        if bands := given.get(f"bands.{name}"):
            entries["bands"] = next(csv.reader([bands], skipinitialspace=True))
        return entries | {key: _number(entries[key]) for key in keys[3:] if key in entries}
    if "," not in values:
        raise InputError(f'Give the values of {name}: a range such as "0 to 60", or "no, yes".')
    return entries | {"levels": next(csv.reader([values], skipinitialspace=True))}


def _lines(text: str) -> list[str]:
    return [line for line in text.splitlines() if line.strip(" [],")]


def _numbers(line: str) -> list[float | str]:
    return [_number(text) for text in re.findall(r"[^\s,;\[\]]+", line)]


def _number(text: str) -> float | str:
    """Text that is no number stays text, for the file's own checks to refuse."""
    if found := re.fullmatch(rf"({_NUMBER}) *(%?)", text):
        return float(found[1].replace("−", "-")) / (100 if found[2] else 1)
    return text


def _text(value: object) -> str:
    if isinstance(value, list):
        texts = map(_text, value)
        return ", ".join(
            '"' + t.replace('"', '""') + '"' if re.search('[,"]', t) else t for t in texts
        )
    if isinstance(value, bool):
        return "yes" if value else "no"
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)
