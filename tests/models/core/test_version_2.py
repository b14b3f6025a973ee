"""Files of format version 2, and typed-in models, keep their results. Never write them again."""

import gzip
from pathlib import Path

import pandas as pd
import pytest

import prognostica

FIXTURES = Path(__file__).parents[2] / "fixtures"
SAVED = FIXTURES / "models-v2"


@pytest.mark.parametrize("path", sorted(SAVED.glob("*.expected.csv")), ids=lambda path: path.name)
def test_a_file_gives_the_results_that_it_gave_when_written(path, tmp_path):
    name = path.name.removesuffix(".expected.csv")
    model = FIXTURES / "typed" / f"{name}.toml"
    if not model.exists():
        model = tmp_path / "model.json"
        model.write_bytes(gzip.decompress((SAVED / f"{name}.json.gz").read_bytes()))
    expected = pd.read_csv(path)
    scored = prognostica.score(model, SAVED / f"{name}.rows.csv", explain=True)
    assert expected["risk"].notna().any()
    pd.testing.assert_frame_equal(scored[expected.columns], expected, atol=2e-6, check_dtype=False)
