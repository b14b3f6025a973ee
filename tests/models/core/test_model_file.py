import copy
import gzip
import io
import json
import pickle
import subprocess
import sys
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from prognostica.data.errors import InputError
from prognostica.data.tables import Table
from prognostica.models.conditions import NAMES, get_condition
from prognostica.models.core.saved.model_file import MAX_BYTES, digest, load_model
from prognostica.models.core.scoring import read_rows
from prognostica.models.core.stored import decode, encode
from tests.dashboard import ROOT

# These files stand for those on users' disks. Never write them again: add a folder per version.
VERSION_1 = ROOT / "tests" / "fixtures" / "models-v1"
FIXTURES = sorted(path.name.removesuffix(".json.gz") for path in VERSION_1.glob("*.json.gz"))
SSC = get_condition("ssc")


@cache
def content_of(name):
    return gzip.decompress((VERSION_1 / f"{name}.json.gz").read_bytes())


def condition_of(name):
    return get_condition(name.partition(".")[0])


def rows_of(name):
    path = VERSION_1 / f"{name.partition('.')[0]}.csv"
    return Table.from_rows(pd.read_csv(path, dtype=str, keep_default_na=False))


def results_of(model, name):
    values = read_rows(condition_of(name), rows_of(name)).values
    explained = model.explain(values)
    return model.predict(values).assign(baseline=explained.baseline).join(explained.contributions)


def with_checksum(model):
    envelope = {
        "format": "prognostica-model",
        "version": 1,
        "sha256": digest(model),
        "model": model,
    }
    return encode(envelope).encode()


def test_the_fixtures_cover_every_condition_and_form():
    models = [json.loads(content_of(name))["model"] for name in FIXTURES]
    classifiers = [one["parameters"]["classifier"] for one in models if one["form"] == "retrained"]
    assert {one["condition"] for one in models} >= set(NAMES) - {"f9"}
    assert {one["form"] for one in models} == {"recalibrated", "retrained", "score_table"}
    assert {one["form"] for one in classifiers} == {"network", "naive_bayes", "trees"}


@pytest.mark.parametrize("name", FIXTURES)
def test_version_1_files_predict_as_they_did_without_the_built_in_model(name):
    condition = replace(condition_of(name), load_model=None)
    model = load_model(content_of(name), condition)
    expected = pd.read_csv(VERSION_1 / f"{name}.expected.csv")
    assert len(expected) >= 5
    np.testing.assert_allclose(results_of(model, name), expected, atol=1e-7)


def test_loading_imports_no_learning_library():
    script = f"""
import gzip, pathlib, sys
from prognostica.models.core.saved.model_file import load_model
from prognostica.models.conditions import get_condition
for path in pathlib.Path({str(VERSION_1)!r}).glob("*.gz"):
    load_model(gzip.decompress(path.read_bytes()), get_condition(path.name.split(".")[0]))
print(sorted({{"sklearn", "xgboost", "shap", "scipy"}} & set(sys.modules)))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT).strip() == b"[]"


def test_a_file_survives_a_text_editor():
    original = content_of("ssc.logistic")
    edited = json.dumps(json.loads(original), indent=2).replace("\n", "\r\n").encode("utf-8-sig")
    assert load_model(edited, SSC).calibration.slope == load_model(original, SSC).calibration.slope


def npz():
    stream = io.BytesIO()
    np.savez(stream, weights=np.ones(3))
    return stream.getvalue()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda _: b"", "not a Prognostica model"),
        (lambda _: b"mrss,died_5y\n3,no\n", "not a Prognostica model"),
        (lambda _: pickle.dumps({"model": print}), "not a Prognostica model"),
        (lambda _: npz(), "not a Prognostica model"),
        (lambda file: file + b" " * MAX_BYTES, "larger than 32 MB"),
        (lambda file: file[: len(file) // 2], "damaged"),
        (lambda file: file.replace(b'"slope": ', b'"slope": 1'), "damaged"),
        (lambda file: b"[" * 100_000 + file, "damaged"),
        (lambda file: file.replace(b'"version": 1', b'"version": 99'), "newer Prognostica"),
        (lambda _: content_of("ibd-covid.naive_bayes"), "for ibd-covid, not for ssc"),
    ],
)
def test_a_damaged_foreign_or_newer_file_is_refused(change, message):
    with pytest.raises(InputError, match=message):
        load_model(change(content_of("ssc.logistic")), SSC)


def test_a_tree_that_loops_is_refused():
    model = decode(content_of("ssc.xgboost"))["model"]
    children = model["parameters"]["classifier"]["children"]
    load_model(with_checksum(model), SSC)
    children[children[0, 0]] = 0
    with pytest.raises(InputError, match="damaged"):
        load_model(with_checksum(model), SSC)


def test_a_field_whose_meaning_differs_is_never_misread():
    model = decode(content_of("ssc.logistic"))["model"]
    model["fields"]["who_fc"]["levels"].reverse()
    with pytest.raises(InputError):
        load_model(with_checksum(model), SSC)


@given(st.integers(min_value=0), st.binary(max_size=3), st.integers(0, 3))
def test_changed_bytes_are_refused_or_change_nothing(place, inserted, removed):
    original = content_of("ssc.logistic")
    place %= len(original)
    changed = original[:place] + inserted + original[place + removed :]
    try:
        load_model(changed, SSC)
    except InputError:
        return
    assert json.loads(changed) == json.loads(original)


def paths(data, path=()):
    yield path
    if isinstance(data, dict | list):
        for key in data if isinstance(data, dict) else range(min(len(data), 2)):
            yield from paths(data[key], (*path, key))


@cache
def decoded(name):
    return decode(content_of(name))["model"]


JUNK = st.one_of(
    st.sampled_from([None, True, "", "<b>", [], {}, [[]], -1, 0, 10**400, 1e308, float("nan")]),
    st.floats(-3, 3),
    st.lists(st.integers(-2, 5), max_size=3),
)


@settings(max_examples=150)
@given(st.sampled_from(FIXTURES), st.integers(min_value=0), JUNK, st.integers(0, 2))
def test_a_with_checksum_file_is_refused_or_gives_sound_risks(name, place, junk, manner):
    model, condition = copy.deepcopy(decoded(name)), condition_of(name)
    places = list(paths(model))[1:]
    *parents, last = places[place % len(places)]
    holder = model
    for key in parents:
        holder = holder[key]
    if manner == 0:
        del holder[last]
    elif manner == 1 and isinstance(holder[last], np.ndarray) and isinstance(junk, float):
        holder[last] = holder[last].astype(float)
        holder[last].flat[place % holder[last].size] = junk
    else:
        holder[last] = junk
    try:
        loaded = load_model(with_checksum(model), condition)
    except InputError:
        return
    assert results_of(loaded, name).eval("0 <= risk_low <= risk <= risk_high <= 1").all()
