"""The file in which a centre's model is saved. docs/model-files.md describes the format.

A file of a released version must open, whole and with the same predictions, in every later release.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.files import write_file
from prognostica.models.core.condition import Condition
from prognostica.models.core.equations.model import EquationModel
from prognostica.models.core.model import Evidence, RiskModel
from prognostica.models.core.saved.added import added_to, read_added, with_added
from prognostica.models.core.saved.declaration import (
    declaration_of,
    declared_condition,
    field_to_data,
    with_model,
)
from prognostica.models.core.saved.recalibrated import Recalibrated
from prognostica.models.core.saved.retrained import Retrained
from prognostica.models.core.stored import Data, decode, encode, number, require

FORMAT = "prognostica-model"
VERSION = 2
MAX_BYTES = 32_000_000
_MAX_JSON_VALUES = 2_000_000
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_DAMAGED = "This model file is damaged or was edited. Use another copy, or update the model again."
_FOREIGN = "This is not a Prognostica model file."


@dataclass(frozen=True, kw_only=True, repr=False)
class SavedModel(Condition):
    """A condition whose model is that of a file, in place of the built-in one."""

    content: bytes

    @classmethod
    def of(cls, content: bytes, condition: Condition) -> SavedModel:
        """The model in a file's content, which is refused as `load_model` refuses it."""
        model = load_model(content, condition)
        condition = with_added(condition, added_in(content))
        if condition.declared:
            condition = with_model(condition, model)
        declared = {one.name: getattr(condition, one.name) for one in fields(Condition)}
        own: Data = {
            "load_model": partial(_itself, model),
            "model_name": "saved model",
            "evidence": model.evidence,
            "retraining": condition.retraining and condition.retraining.without_refit(),
        }
        return cls(**declared | own, content=content)

    def save(self, path: str | Path) -> None:
        """Write the model file. An earlier file stays whole until the new one is complete."""
        write_file(Path(path), self.content)

    def __repr__(self) -> str:
        return f"<{self.title}. {self.evidence.label}>"


def write_model(condition: Condition, model: RiskModel, origin: Data) -> str:
    """The file of a model, checked by loading it. `origin` says how and to whom it was fitted."""
    added = [field for field in added_to(condition) if field.name in model.inputs]
    condition = with_added(condition, ())
    saved = {
        "condition": condition.name,
        **origin,
        **({"declaration": declaration_of(condition)} if condition.declared else {}),
        **({"added": list(map(field_to_data, added))} if added else {}),
        "fields": _meanings(condition),
        "form": model.form,
        "parameters": model.to_data(),
    }
    content = encode(
        {"format": FORMAT, "version": VERSION, "sha256": digest(saved), "model": saved}
    )
    load_model(content.encode(), condition)
    return content


def digest(model: Data) -> str:
    """The checksum of a file's content, whatever its spacing and line endings."""
    return hashlib.sha256(encode(model, separators=(",", ":")).encode()).hexdigest()


def condition_in(content: bytes) -> Condition | str:
    """The condition that a file carries, or else the name of the one that it is for."""
    with _refusing_damage():
        saved = _verified(content)
        name = _condition_name(saved)
        return declared_condition(name, saved["declaration"]) if "declaration" in saved else name


def added_in(content: bytes) -> tuple[Field, ...]:
    """The predictors that a file adds to its condition's own."""
    with _refusing_damage():
        return read_added(_verified(content))


def load_model(content: bytes, condition: Condition) -> RiskModel:
    """The model in a file's content. A damaged, foreign or newer file raises InputError."""
    with _refusing_damage():
        saved = _verified(content)
        _check_meant_for(saved, condition)
        condition = with_added(condition, read_added(saved))
        require(saved["form"] in condition.saved_forms, "form")
        model = _build(saved["form"], saved["parameters"], condition, _evidence(saved, condition))
        _try_out(model, condition)
    return model


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        with np.errstate(all="raise", under="ignore"):
            yield
    except _MALFORMED as error:
        raise InputError(_DAMAGED) from error


def _itself(model: RiskModel) -> RiskModel:
    return model


def _verified(content: bytes) -> Data:
    if len(content) > MAX_BYTES:
        raise InputError(f"{_FOREIGN} None is larger than {MAX_BYTES // 10**6} MB.")
    if FORMAT.encode() not in content:
        raise InputError(_FOREIGN)
    # Tiny values take far more memory parsed than written.
    require(sum(map(content.count, b",[{")) <= _MAX_JSON_VALUES, "too many values")
    envelope = json.loads(content)
    if envelope["format"] != FORMAT:
        raise InputError(_FOREIGN)
    if (version := number(envelope["version"], low=1)) > VERSION:
        raise InputError(
            f"This model file is in format version {version:g}, from a newer Prognostica. "
            f"This release reads up to version {VERSION}: upgrade it to use the file."
        )
    require(digest(envelope["model"]) == envelope["sha256"], "checksum")
    saved: Data = decode(content)["model"]
    return saved


def _meanings(condition: Condition) -> Data:
    """What a parsed value of each field means."""
    return {
        field.name: {"unit": field.unit, "levels": [level.name for level in field.choices]}
        for field in condition.fields
    }


def _condition_name(saved: Data) -> str:
    require(re.fullmatch(r"[\w-]{1,60}", saved["condition"]), "condition")
    return str(saved["condition"])


def _check_meant_for(saved: Data, condition: Condition) -> None:
    if (name := _condition_name(saved)) != condition.name:
        raise InputError(f"This model file is for {name}, not for {condition.name}.")
    # A release that changes a field's unit or levels must convert values for older files here.
    today = _meanings(condition)
    require(all(today[name] == meaning for name, meaning in saved["fields"].items()), "fields")


def _build(form: str, parameters: Data, condition: Condition, evidence: Evidence) -> RiskModel:
    match form:
        case Recalibrated.form:
            base_form = parameters.get("base_form", RiskModel.form)
            base = _build(base_form, parameters["base"], condition, evidence)
            return Recalibrated.from_data(parameters, base, evidence)
        case Retrained.form:
            labels = {field.name: field.label for field in condition.fields}
            return Retrained.from_data(parameters, labels, evidence)
    model = condition.read_model(parameters, evidence)
    require(model.form == form, "form")
    return model


def _evidence(saved: Data, condition: Condition) -> Evidence:
    cases = int(number(saved["cases"], low=1))
    events = int(number(saved["events"], 0, cases))
    # Only plain words pass, so the label is safe wherever it is shown.
    require(re.fullmatch(r"[A-Za-z ,-]{1,60}", saved["method_label"]), "label")
    require(isinstance(saved["simulated"], bool), "simulated")
    whom = f"{cases:,} {'simulated ' * saved['simulated']}{condition.grouping.noun}s"
    kept = saved["method"] == "built_in"
    copied = saved["method_label"].partition(",")[0].lower()
    copied = copied.replace("built-in", "original") if condition.declared else copied
    label = (
        f"Local copy of the {copied}, checked on {whom}" if kept else f"Local model, from {whom}"
    )
    verb = "checked on" if kept else "fitted to"
    detail = f"{saved['method_label']}. It was {verb} {whom}, {events:,} with the outcome."
    if saved["form"] == Recalibrated.form:
        ours = saved["parameters"].get("base_form", RiskModel.form) == RiskModel.form
        source = "the published studies" if ours else "the model that it started from"
        detail += f" The relative weight of each input is still that of {source}."
    elif saved["form"] == EquationModel.form:
        detail += " The relative weight of each input is still that of the typed-in model."
    caution = (
        "It is a demonstration, and says nothing about real patients."
        if saved["simulated"]
        else "It has not been tested at any other centre."
    )
    return Evidence("local", label, f"{detail} {caution}")


def _try_out(model: RiskModel, condition: Condition) -> None:
    """A checksum shows only that a file is as written, so its model must also prove to work."""
    require(set(model.inputs) <= {field.name for field in condition.fields}, "inputs")
    # Text has no range to try, so a model that reads it checks all of its own data.
    if any(field.kind is Kind.TEXT for field in condition.fields):
        return
    ends = {
        field.name: (0, len(field.choices) - 1) if field.choices else (field.minimum, field.maximum)
        for field in condition.fields
    }
    values = pd.DataFrame(ends, dtype=float).reindex(range(3))
    required = [field.name for field in condition.fields if field.required]
    values.loc[2, required] = values[required].mean().round()
    predicted = model.predict(values)
    if condition.declared:
        # An equation need not have a value at the ends of every range.
        predicted = predicted.dropna(subset="risk")
        if predicted.empty:
            return
    explained = model.explain(values.loc[predicted.index])
    low, risk, high = (predicted.pop(name) for name in ("risk_low", "risk", "risk_high"))
    if not model.has_interval:
        low = high = risk
    require(((low >= 0) & (low <= risk) & (risk <= high) & (high <= 1)).all(), "risks")
    require(set(predicted) in (set(), set(condition.shares)), "shares")
    require(predicted.empty or np.allclose(predicted.sum(axis=1), 1), "shares")
    total = explained.baseline + explained.contributions.sum(axis=1, skipna=False)
    require(np.allclose(total, risk, atol=1e-5), "explanation")
