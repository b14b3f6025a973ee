"""The file in which a local model is saved. docs/model-files.md describes the format.

A version 1 file must open, whole and with the same predictions, in every later release.
"""

import hashlib
import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pandas as pd

from prognostica.data.errors import InputError
from prognostica.data.files import read_up_to
from prognostica.models.conditions import NAMES, get_condition
from prognostica.models.core.condition import Condition, Evidence, RiskModel
from prognostica.models.core.stored import Data, decode, encode, number, require
from prognostica.models.validation.cohort import Cohort, by_variant, case_noun

if TYPE_CHECKING:
    from prognostica.models.training.methods import Method

FORMAT = "prognostica-model"
VERSION = 1
MAX_BYTES = 32_000_000

_MAX_JSON_VALUES = 2_000_000
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, ArithmeticError, RecursionError)
_DAMAGED = "This model file is damaged or was edited. Use another copy, or update the model again."
_FOREIGN = "This is not a Prognostica model file."


def write_model(cohort: Cohort, method: "Method", parameters: Data) -> str:
    """The file for a method fitted to this cohort, checked by loading it."""
    condition = cohort.condition
    form = "retrained" if method.retrains else "recalibrated"
    model = {
        "condition": condition.name,
        "method": method.name,
        "method_label": method.label,
        "cases": cohort.cases,
        "events": cohort.events,
        "simulated": cohort.simulated,
        "cohort_digest": cohort_digest(cohort),
        "fields": _meanings(condition),
        "form": "score_table" if by_variant(condition) else form,
        "parameters": parameters,
    }
    content = encode(
        {"format": FORMAT, "version": VERSION, "sha256": digest(model), "model": model}
    )
    load_model(content.encode(), condition)
    return content


def digest(model: Data) -> str:
    """The checksum of a file's content, whatever its spacing and line endings."""
    return hashlib.sha256(encode(model, separators=(",", ":")).encode()).hexdigest()


def read_model(path: Path, condition: Condition) -> RiskModel:
    """The model in a file on disk."""
    return load_model(read_up_to(path, MAX_BYTES), condition)


def load_model(content: bytes, condition: Condition) -> RiskModel:
    """The model in a file's content. A damaged, foreign or newer file raises InputError."""
    if len(content) > MAX_BYTES:
        raise InputError(f"{_FOREIGN} None is larger than {MAX_BYTES // 10**6} MB.")
    if FORMAT.encode() not in content:
        raise InputError(_FOREIGN)
    try:
        with np.errstate(all="raise", under="ignore"):
            saved = _verified(content)
            _check_meant_for(saved, condition)
            model = _build(saved, condition)
            _try_out(model, condition)
    except _MALFORMED as error:
        raise InputError(_DAMAGED) from error
    return model


def cohort_digest(cohort: Cohort) -> str:
    """A short checksum by which to know a cohort again, whatever its order, IDs and spellings.

    It is made from rounded means alone. One made from rows could confirm a guess at a row.
    """
    names = {"position", "mutant", *(field.name for field in cohort.condition.fields)}
    values = cohort.values.select_dtypes("number").filter(sorted(names))
    # Entering a patient again makes no new cohort.
    once = ~values.assign(case=cohort.case, event=cohort.event).duplicated().to_numpy()
    values, event = values[once], cohort.event[once]
    means = [
        f"{name} {side} {math.fsum(known) / len(known):.3g}"
        for name in values
        for side in (0, 1)
        if len(known := values[name][event == side].dropna())
    ]
    summary = [len(event), int(event.sum()), means]
    return hashlib.sha256(json.dumps(summary).encode()).hexdigest()[:8]


@dataclass(frozen=True)
class Origin:
    """What a model file says of the rows behind it."""

    unchanged: bool
    """A copy of the built-in model was fitted to none of them."""
    simulated: bool
    counts: tuple[int, int]
    digest: str | None
    """Older files have none."""

    def is_from(self, cohort: Cohort) -> bool:
        """Whether the model is known to have been fitted to this cohort."""
        return not self.unchanged and self.digest == cohort_digest(cohort)

    def could_be_from(self, cohort: Cohort) -> bool:
        """Whether the file has this cohort's counts, and nothing else to go by."""
        return self.digest is None and self.counts == (cohort.cases, cohort.events)


def read_origin(content: bytes) -> Origin:
    """The origin of a file that has been loaded without fault."""
    saved = json.loads(content)["model"]
    counts = saved["cases"], saved["events"]
    unchanged = saved["method"] == "built_in"
    return Origin(unchanged, saved["simulated"], counts, saved.get("cohort_digest"))


def _verified(content: bytes) -> Data:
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


def _check_meant_for(saved: Data, condition: Condition) -> None:
    if (name := saved["condition"]) != condition.name:
        other = get_condition(name).short_title if name in NAMES else "another condition"
        raise InputError(f"This model file is for {other}, not for {condition.short_title}.")
    # A release that changes a field's unit or levels must convert values for older files here.
    today = _meanings(condition)
    require(all(today[name] == meaning for name, meaning in saved["fields"].items()), "fields")


def _build(saved: Data, condition: Condition) -> RiskModel:
    evidence, parameters = _evidence(saved, condition), saved["parameters"]
    match saved["form"], by_variant(condition):
        case "score_table", True:
            from prognostica.models.variants.score_table import ScoreTable

            return ScoreTable.from_data(parameters, evidence)
        case "recalibrated", False:
            from prognostica.models.core.saved.recalibrated import Recalibrated

            return Recalibrated.from_data(parameters, evidence)
        case "retrained", False:
            from prognostica.models.core.saved.retrained import Retrained

            labels = {field.name: field.label for field in condition.fields}
            return Retrained.from_data(parameters, labels, evidence)
    raise ValueError("form")


def _evidence(saved: Data, condition: Condition) -> Evidence:
    cases = int(number(saved["cases"], low=1))
    events = int(number(saved["events"], 0, cases))
    # Only plain words pass, so the label is safe wherever it is shown.
    require(re.fullmatch(r"[A-Za-z ,-]{1,60}", saved["method_label"]), "label")
    require(isinstance(saved["simulated"], bool), "simulated")
    whom = f"{cases:,} {case_noun(condition, saved['simulated'])}"
    kept = saved["method"] == "built_in"
    label = (
        f"Local copy of the built-in model, checked on {whom}"
        if kept
        else f"Local model, from {whom}"
    )
    verb = "checked on" if kept else "fitted to"
    detail = f"{saved['method_label']}. It was {verb} {whom}, {events:,} with the outcome."
    if saved["form"] == "recalibrated":
        detail += " The relative weight of each input is still that of the published studies."
    caution = (
        "It is a demonstration, and says nothing about real patients."
        if saved["simulated"]
        else "It has not been tested at any other centre."
    )
    return Evidence("local", label, f"{detail} {caution}")


def _try_out(model: RiskModel, condition: Condition) -> None:
    """A checksum shows only that a file is as written, so its model must also prove to work."""
    require(set(model.inputs) <= {field.name for field in condition.fields}, "inputs")
    if by_variant(condition):
        return
    ends = {
        field.name: (0, len(field.choices) - 1) if field.choices else (field.minimum, field.maximum)
        for field in condition.fields
    }
    values = pd.DataFrame(ends, dtype=float).reindex(range(3))
    required = [field.name for field in condition.fields if field.required]
    values.loc[2, required] = values[required].mean().round()
    predicted, explained = model.predict(values), model.explain(values)
    low, risk, high = (predicted.pop(name) for name in ("risk_low", "risk", "risk_high"))
    require(((low >= 0) & (low <= risk) & (risk <= high) & (high <= 1)).all(), "risks")
    require(set(predicted) in (set(), set(condition.shares)), "shares")
    require(predicted.empty or np.allclose(predicted.sum(axis=1), 1), "shares")
    total = explained.baseline + explained.contributions.sum(axis=1, skipna=False)
    require(np.allclose(total, risk, atol=1e-5), "explanation")
