"""The TOML file in which a model is typed. docs/typed-models.md describes it."""

import json
import re
import tomllib
from collections.abc import Collection, Iterator
from dataclasses import replace
from difflib import get_close_matches

import numpy as np

from prognostica.data.bands import read_bands
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind, Level
from prognostica.models.core.condition import Condition, Outcome
from prognostica.models.core.equations.equation import Equation
from prognostica.models.core.equations.model import EquationModel
from prognostica.models.core.equations.parser import EquationError
from prognostica.models.core.follow_up import DAYS_IN, follow_up_field
from prognostica.models.core.model import Evidence
from prognostica.models.core.saved.declaration import declare
from prognostica.models.core.stored import LARGEST, Data, require

MAX_BYTES = 1_000_000
_HORIZONS = {f"horizon_{unit}": unit for unit in DAYS_IN} | {"horizon": ""}
_KEYS = (
    *("title", "outcome", "citation", "audience", "kind", "equation", "baseline_survival"),
    *("average_risk", "covariance", "outcome_column", "time_column", "time_unit"),
    *("inputs", "risks", *_HORIZONS),
)
_INPUT_KEYS = (
    "label",
    "unit",
    "range",
    "levels",
    "whole",
    "bands",
    "help",
    "if_blank",
    "reference",
)
_TOTAL = r"(-?[0-9]{1,9}(?:\.[0-9]+)?)"
_OUTCOME_NAMES = ("event", "status")


def read_typed(content: bytes) -> Condition:
    """The condition in a typed-in file. Any fault raises InputError."""
    return typed_condition(read_entries(content))


def read_entries(content: bytes) -> Data:
    """A typed-in file's keys and values, not yet checked."""
    if len(content) > MAX_BYTES:
        raise InputError(f"No typed-in model is larger than {MAX_BYTES // 10**6} MB.")
    try:
        text = content.decode("utf-16" if content[:2] == b"\xff\xfe" else "utf-8-sig")
        # Text that is pasted from a paper brings its own spaces and line endings.
        text = re.sub("\r\n?", "\n", text).replace("\u00a0", " ")
        # The TOML reader's cost grows with the square of a dotted key's length.
        require(not re.search(r"(?m)^[\[ \t]*(?:[\w\"' -]{1,80}\.){50}", text), "a key is too long")
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = "it is not UTF-8 text" if isinstance(error, UnicodeError) else str(error)[:200]
        raise InputError(f"This is not a model file, nor a model in TOML: {cause}.") from error


def typed_condition(entries: Data) -> Condition:
    """The condition that a file's or a form's entries describe. Any fault raises InputError."""
    try:
        return _condition(entries)
    except EquationError as error:
        raise InputError(f"The equation cannot be read: {error}.") from error
    except ValueError as error:
        raise InputError(f"The model cannot be used: {error}.") from error


def write_typed(entries: Data) -> str:
    """The TOML that `read_entries` turns back into these entries."""
    tables = {key: value for key, value in entries.items() if isinstance(value, dict)}
    lines = [_entry(key, value) for key, value in entries.items() if key not in tables]
    for name, table in tables.items():
        lines += ["", f"[{name}]", *(_entry(key, value) for key, value in table.items())]
    return "\n".join(lines) + "\n"


def entries_of(condition: Condition, model: EquationModel) -> Data:
    """What to type for this model."""
    outcome = condition.outcome
    unit = outcome.time.unit if outcome.time and outcome.time.unit in DAYS_IN else ""
    named = outcome.field.name != "outcome" and outcome.field.kind is Kind.YES_NO
    entries: Data = {
        "title": condition.title,
        "outcome": outcome.label,
        "citation": _source(condition, model),
        "audience": condition.audience,
        "kind": model.kind,
        "outcome_column": outcome.field.name if named else "",
        "baseline_survival": model.baseline_survival,
        "average_risk": None if np.isnan(model.average) else model.average,
    }
    if outcome.time and unit:
        entries[f"horizon_{unit}"] = outcome.horizon
        if outcome.time.name != follow_up_field(unit).name:
            entries |= {"time_column": outcome.time.name, "time_unit": unit}
    elif outcome.time:
        entries |= {"horizon": outcome.horizon, "time_column": outcome.time.name}
    entries["equation"] = model.equation.text
    entries["covariance"] = None if model.covariance is None else model.covariance.tolist()
    entries["inputs"] = {n: _input_entries(f, model) for n, f in model.equation.fields.items()}
    if model.bands is not None:
        entries["risks"] = {
            totals_text(low, high): risk if len(risk) > 1 else risk[0]
            for low, high, *risk in model.bands.tolist()
        }
    return {key: value for key, value in entries.items() if value not in (None, "")}


def _source(condition: Condition, model: EquationModel) -> str:
    """A local model's coefficients must not pass for those of the paper that it started from."""
    if model.evidence.kind != "local":
        return condition.citation
    after = condition.citation and f", after {condition.citation}"
    return f"{model.evidence.label}{after}"[:2000]


def totals_text(low: float, high: float) -> str:
    """A row of a points table, as it is typed."""
    if high >= LARGEST or low <= -LARGEST:
        return f"{low:.10g} or more" if high >= LARGEST else f"{high:.10g} or less"
    return f"{low:.10g}" if low == high else f"{low:.10g} to {high:.10g}"


def _condition(entries: Data) -> Condition:
    _check_keys(entries, _KEYS, "the model")
    for key in ("title", "outcome", "kind", "equation", "inputs"):
        require(entries.get(key), f"it has no {key}")
    require(isinstance(entries["inputs"], dict), "inputs must be a table, under [inputs]")
    require(isinstance(entries["equation"], str), "the equation must be in quotes")
    inputs, citation = entries["inputs"], _text(entries, "citation")
    fields = [_field(name, given) for name, given in inputs.items()]
    equation = Equation.of(entries["equation"], fields)
    for field in fields:
        require(field.name in equation.fields, f"the equation does not use the input {field.name}")
    if_blank, reference = (
        {f.name: _value(f, inputs[f.name][key], key) for f in fields if key in inputs[f.name]}
        for key in ("if_blank", "reference")
    )
    evidence = Evidence(
        "published",
        "Typed in from its cited source" if citation else "Typed in, with no source given",
        "A user typed this model in. Nothing here has checked it against its source, or shown "
        "that it suits your patients.",
    )
    survival, average = (
        _number(entries[key], key) if key in entries else None
        for key in ("baseline_survival", "average_risk")
    )
    require(average is None or 0 < average < 1, "average_risk must lie between 0 and 1")
    model = EquationModel(
        _text(entries, "kind").lower(),
        equation,
        evidence,
        np.nan if average is None else average,
        survival,
        _bands(entries["risks"]) if "risks" in entries else None,
        _matrix(entries["covariance"]) if "covariance" in entries else None,
        if_blank,
        reference,
    )
    outcome = _outcome(entries, inputs)
    require(
        outcome.horizon or model.kind != "cox", "a Cox model needs a horizon, such as horizon_years"
    )
    return declare(
        title=_text(entries, "title"),
        fields=fields,
        outcome=outcome,
        evidence=evidence,
        model=model,
        audience=_text(entries, "audience"),
        citation=citation,
        model_name="typed-in model",
    )


def _outcome(entries: Data, inputs: Collection[str]) -> Outcome:
    name = _text(entries, "outcome_column") or "outcome"
    usual = [alias for alias in _OUTCOME_NAMES if name == "outcome" and alias not in inputs]
    field = Field(name, "Outcome", Kind.YES_NO, aliases=tuple(usual))
    outcome = Outcome(field, _text(entries, "outcome"), opposite="Without this outcome")
    column, unit = _text(entries, "time_column"), _text(entries, "time_unit")
    given = [key for key in _HORIZONS if key in entries]
    require(len(given) <= 1, "give one horizon")
    if not given:
        require(not (column or unit), "a follow-up time needs a horizon, such as horizon_years")
        return outcome
    if given == ["horizon"]:
        require(column and not unit, "say the horizon's unit, as in horizon_years")
        time = Field(column, "Follow-up", Kind.NUMBER, minimum=0)
        return replace(outcome, time=time, horizon=_number(entries["horizon"], "horizon"))
    require(unit in DAYS_IN or not (unit or column), "time_unit must be years, months or days")
    own = _HORIZONS[given[0]]
    time = follow_up_field(unit or own)
    horizon = _number(entries[given[0]], given[0]) * (DAYS_IN[own] / DAYS_IN[time.unit])
    require(0 < horizon <= time.maximum, "the horizon must be above 0, and within 120 years")
    # A bare "time" says nothing of its unit, and days read as years would spoil every figure.
    named = tuple(alias for alias in time.aliases if time.unit in alias)
    return replace(
        outcome, time=replace(time, name=column or time.name, aliases=named), horizon=horizon
    )


def _field(name: str, given: object) -> Field:
    if not isinstance(given, dict):
        raise ValueError(f"write the input as {name[:40]} = {{ range = [0, 100] }}")
    _check_keys(given, _INPUT_KEYS, f"the input {name}")
    field = Field(
        name,
        _text(given, "label") or name,
        Kind.NUMBER,
        _text(given, "unit"),
        help=_text(given, "help"),
        required="if_blank" not in given,
    )
    field = replace(field, aliases=(field.label,))
    require(("range" in given) != ("levels" in given), f"{name} needs either a range or levels")
    require(
        isinstance(listed := given.get("range", given.get("levels")), list),
        f"the range or levels of {name} must be in square brackets",
    )
    if "range" in given:
        require(len(given["range"]) == 2, f"the range of {name} must be two numbers")
        require(isinstance(given.get("whole", False), bool), "whole must be true or false")
        low, high = (_number(end, f"the range of {name}") for end in given["range"])
        kind = Kind.INTEGER if given.get("whole") else Kind.NUMBER
        return replace(field, kind=kind, minimum=low, maximum=high, words=_band_words(name, given))
    names = [_level_name(level) for level in listed or ()]
    require(len(names) > 1, f"{name} needs two levels or more")
    if sorted(names) == ["no", "yes"]:
        return replace(field, kind=Kind.YES_NO)
    return replace(field, kind=Kind.CHOICE, levels=tuple(Level(one, one) for one in names))


def _band_words(name: str, given: Data) -> tuple[tuple[str, float], ...]:
    if "bands" not in given:
        return ()
    texts = given["bands"]
    if not (isinstance(texts, list) and (bands := read_bands(map(str, texts)))):
        raise ValueError(f'write the bands of {name} as ["<=20", "20-50", ">50"]')
    return tuple(bands.typical.items())


def _level_name(level: object) -> str:
    if isinstance(level, bool):
        return "yes" if level else "no"
    return level.strip() if isinstance(level, str) else f"{_number(level, 'a level'):.12g}"


def _value(field: Field, given: object, key: str) -> float:
    if not field.choices:
        return _number(given, f"{key} of {field.name}")
    names = [level.name for level in field.choices]
    require(_level_name(given) in names, f"{key} of {field.name} must be one of its levels")
    return float(names.index(_level_name(given)))


def _input_entries(field: Field, model: EquationModel) -> Data:
    entries: Data = {"label": field.label, "unit": field.unit, "help": field.help}
    if field.choices:
        entries["levels"] = [level.name for level in field.choices]
    else:
        entries |= {
            "range": [field.minimum, field.maximum],
            "whole": field.kind is Kind.INTEGER or "",
            "bands": [word for word, _ in field.words] or "",
        }
    for key, values in (("if_blank", model.if_blank), ("reference", model.reference)):
        if (value := values.get(field.name)) is not None:
            entries[key] = field.choices[int(value)].name if field.choices else value
    return {key: value for key, value in entries.items() if value != ""}


def _bands(table: object) -> np.ndarray:
    if not (isinstance(table, dict) and table):
        raise ValueError("risks must be a table of totals, under [risks]")
    rows = []
    for key, given in risks_by_total(table):
        risks = given if isinstance(given, list) else [given]
        rows.append([*_totals(key), *(_number(risk, f"the risk for {key}") for risk in risks)])
    require(len({len(row) for row in rows}) == 1, "give an interval for all totals or none")
    return np.array(sorted(rows))


def risks_by_total(table: Data) -> Iterator[tuple[str, object]]:
    """The rows of [risks]. TOML reads a bare total of 2.5 as the key 5 of a table named 2."""
    for key, given in table.items():
        if isinstance(given, dict):
            yield from ((f"{key}.{decimals}", risk) for decimals, risk in given.items())
        else:
            yield key, given


def _totals(key: str) -> tuple[float, float]:
    text = key.strip().replace("−", "-").replace("–", "-")
    if found := re.fullmatch(rf"{_TOTAL}(?: *(?:to|-) *{_TOTAL})?", text):
        return float(found[1]), float(found[2] or found[1])
    if found := re.fullmatch(rf"{_TOTAL} *(?:\+|or more)|(?:>=|≥) *{_TOTAL}", text):
        return float(found[1] or found[2]), LARGEST
    if found := re.fullmatch(rf"{_TOTAL} *or less|(?:<=|≤) *{_TOTAL}", text):
        return -LARGEST, float(found[1] or found[2])
    raise ValueError(f'write the total "{key[:40]}" as 3, "3 to 5", "6 or more" or "2 or less"')


def _matrix(rows: object) -> np.ndarray:
    if not (
        isinstance(rows, list) and all(isinstance(r, list) and len(r) == len(rows) for r in rows)
    ):
        raise ValueError("the covariance must be a square list of rows")
    return np.array([[_number(cell, "each covariance") for cell in row] for row in rows])


def _number(value: object, what: str) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not abs(value) <= LARGEST:
        raise ValueError(f"{what} must be a number, no larger than {LARGEST:g}")
    return float(value)


def _text(entries: Data, key: str) -> str:
    require(isinstance(value := entries.get(key, ""), str), f"{key} must be text, in quotes")
    return " ".join(value.split())


def _check_keys(entries: Data, known: Collection[str], whose: str) -> None:
    """A misspelt key that was passed over could change every risk."""
    for key in entries:
        if key not in known:
            near = get_close_matches(key[:40], known, 1)
            hint = f"Write {near[0]}, if that is meant" if near else f"They are {', '.join(known)}"
            raise ValueError(f"{key[:40]} is not a key of {whose}. {hint}")


def _entry(key: str, value: object) -> str:
    return f"{key if re.fullmatch('[A-Za-z0-9_]+', key) else _spell(key)} = {_spell(value)}"


def _spell(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(_entry(*item) for item in value.items())} }}"
    if isinstance(value, list):
        gap = ",\n  " if value and isinstance(value[0], list) else ", "
        return f"[{gap.join(map(_spell, value))}]"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if (
        isinstance(value, str)
        and "\n" in value
        and "'''" not in value
        and value.replace("\n", "").isprintable()
    ):
        return f"'''\n{value}'''"
    return json.dumps(value, ensure_ascii=False)
