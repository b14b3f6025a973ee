"""A condition that is wholly data, so that a model file can carry it: typed in, or developed."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import partial

import pandas as pd

from prognostica.data.fields import Field, Kind, Level
from prognostica.models.core.condition import Condition, Conventions, Outcome
from prognostica.models.core.equations.model import FILLED, POINTS, EquationModel
from prognostica.models.core.model import Evidence, RiskModel
from prognostica.models.core.outcomes import outcome_fields
from prognostica.models.core.stored import LARGEST, Data, encode, number, require

MAX_FIELDS = 200
MAX_LEVELS = 100
FORMS = (EquationModel.form, "recalibrated", "retrained")
_NAME = r"[a-z0-9-]{1,50}-[0-9a-f]{6}"
_JOINERS = re.compile("[\u200c\u200d]")
_RESERVED = ("problem", "built_in_risk", "patient_id")
_REMARKS = {POINTS: "Total points", FILLED: "Blanks filled"}
_TEXTS = ("title", "audience", "citation", "model_name")
_FIELD_TEXTS = ("name", "label", "unit", "help", "group")


def declare(
    *,
    title: str,
    fields: Sequence[Field],
    outcome: Outcome,
    evidence: Evidence,
    model: RiskModel | None = None,
    audience: str = "",
    citation: str = "",
    model_name: str = "original model",
) -> Condition:
    """The condition, exactly as a file will give it back. Faults raise ValueError.

    Its name is its title and a digest of the rest, so no other condition has the same.
    """
    data = declaration_of(
        Condition(
            name="",
            title=title,
            fields=tuple(fields),
            outcome=outcome,
            evidence=evidence,
            audience=audience,
            citation=citation,
            model_name=model_name,
        )
    )
    content = encode({**data, "model": model.to_data() if model else None})
    words = "-".join(re.findall("[a-z0-9]+", title.lower()))[:50].strip("-") or "model"
    name = f"{words}-{hashlib.sha256(content.encode()).hexdigest()[:6]}"
    condition = declared_condition(name, data)
    return with_model(condition, model) if model else condition


def with_model(condition: Condition, model: RiskModel) -> Condition:
    """A declared condition with this as its own model."""
    condition = replace(condition, load_model=partial(_itself, model))
    if not isinstance(model, EquationModel):
        return condition
    has = {POINTS: model.bands is not None, FILLED: bool(model.if_blank)}
    listed = {name: label for name, label in _REMARKS.items() if has[name]}
    return replace(
        condition,
        derive=partial(_derive, model),
        conclude=partial(_conclude, list(listed)) if listed else None,
        conclusions={name: label for name, label in listed.items() if name == POINTS},
        listed=listed,
    )


def declaration_of(condition: Condition) -> Data:
    """All that `declared_condition` needs."""
    outcome = condition.outcome
    return {
        **{key: getattr(condition, key) for key in _TEXTS},
        "evidence": asdict(condition.evidence),
        "fields": list(map(field_to_data, condition.fields)),
        "outcome": {
            "field": field_to_data(outcome.field),
            "label": outcome.label,
            "opposite": outcome.opposite,
            "events": list(outcome.events),
            "non_events": list(outcome.non_events),
            "time": outcome.time and field_to_data(outcome.time),
            "entry": outcome.entry and field_to_data(outcome.entry),
            "horizon": outcome.horizon,
        },
    }


def declared_condition(name: str, data: Data) -> Condition:
    """The condition that plain data declare, as yet without a model."""
    require(re.fullmatch(_NAME, name), "name")
    require(0 < len(data["fields"]) <= MAX_FIELDS, f"give 1 to {MAX_FIELDS} inputs")
    fields = tuple(map(field_from_data, data["fields"]))
    require(len({f.label for f in fields}) == len(fields), "no two inputs may have one label")
    title, audience, citation, model_name = (_line(data[key]) for key in _TEXTS)
    kind, label, detail = (data["evidence"][key] for key in ("kind", "label", "detail"))
    require(title.strip() and kind in ("published", "local"), "give the model a title")
    outcome = _outcome(data["outcome"])
    condition = Condition(
        name=name,
        title=title,
        short_title=title if len(title) <= 40 else f"{title[:38]}…",
        question=f"{outcome.label.rstrip('.')}.",
        audience=audience,
        citation=citation,
        evidence=Evidence(kind, _line(label), _line(detail)),
        fields=fields,
        outcome=outcome,
        model_name=model_name,
        read_model=partial(EquationModel.from_data, fields),
        saved_forms=FORMS,
        declared=True,
    )
    names = [*(f.name for f in (*fields, *outcome_fields(condition))), *_RESERVED]
    for one in names:
        require(names.count(one) == 1, f"the name {one} is taken, so give that input another")
    return condition


def field_to_data(field: Field) -> Data:
    """A field as plain values."""
    return {
        **{key: getattr(field, key) for key in (*_FIELD_TEXTS, "ordered", "required")},
        "kind": field.kind.name.lower(),
        "range": [max(field.minimum, -LARGEST), min(field.maximum, LARGEST)],
        "aliases": list(field.aliases),
        "levels": [[level.name, level.label, *level.aliases] for level in field.levels],
        **({"words": [list(pair) for pair in field.words]} if field.words else {}),
    }


def field_from_data(data: Data) -> Field:
    """The inverse of `field_to_data`."""
    name, label, unit, help_text, group = (_line(data[key]) for key in _FIELD_TEXTS)
    kind, (low, high) = Kind[data["kind"].upper()], map(number, data["range"])
    spellings = (list(map(_line, level)) for level in data["levels"])
    levels = tuple(Level(one[0], one[1], tuple(one[2:])) for one in spellings)
    require(name and label and kind is not Kind.TEXT, "each input needs a name and a label")
    require(low < high, f"the range of {name} must run from low to high")
    distinct = {level.name.strip().casefold() for level in levels} - {""}
    require(
        2 <= len(distinct) == len(levels) <= MAX_LEVELS if kind is Kind.CHOICE else not levels,
        f"{name} needs 2 to {MAX_LEVELS} different levels",
    )
    require(isinstance(data["ordered"], bool) and isinstance(data["required"], bool), "flags")
    return Field(
        name,
        label,
        kind,
        unit,
        low,
        high,
        levels,
        ordered=data["ordered"],
        aliases=tuple(map(_line, data["aliases"])),
        help=help_text,
        required=data["required"],
        group=group,
        words=tuple((_line(word), number(at, low, high)) for word, at in data.get("words", ())),
    )


def _outcome(data: Data) -> Outcome:
    field = field_from_data(data["field"])
    events, non_events = tuple(data["events"]), tuple(data["non_events"])
    codes = [field.code(level) for level in (*events, *non_events)]
    require(events and non_events and len(set(codes)) == len(codes), "outcome levels")
    time, entry = (field_from_data(data[k]) if data[k] else None for k in ("time", "entry"))
    horizon = None if data["horizon"] is None else number(data["horizon"])
    require(horizon is None or horizon > 0, "the horizon must be above 0")
    require(not time or (horizon and not time.choices), "a follow-up time needs a horizon")
    require(not entry or (time and not entry.choices), "an entry time needs a follow-up time")
    label, opposite = _line(data["label"]), _line(data["opposite"])
    require(label.strip() and label != opposite, "say what the outcome is")
    return Outcome(field, label, events, non_events, opposite, time, horizon, entry)


def _line(value: object) -> str:
    if not (
        isinstance(value, str) and len(value) <= 2000 and _JOINERS.sub("", value).isprintable()
    ):
        raise ValueError("each text must be one line of up to 2,000 printable characters")
    return value


def _itself(model: RiskModel) -> RiskModel:
    return model


def _derive(model: EquationModel, values: pd.DataFrame, conventions: Conventions) -> pd.DataFrame:
    return model.derive(values)


def _conclude(names: list[str], model: RiskModel, values: pd.DataFrame) -> pd.DataFrame:
    if isinstance(model, EquationModel):
        return model.remarks(values)[names]
    return pd.DataFrame("", values.index, names)
