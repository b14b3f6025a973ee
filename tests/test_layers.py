import ast
import hashlib

import pytest

from prognostica.data.sources import manifest
from tests.dashboard import ROOT

DRAWING = {"streamlit", "plotly"}
FORBIDDEN = {
    "data": {"models", "components", "pages", *DRAWING},
    "models": {"components", "pages", *DRAWING},
    "components": {"pages"},
    "pages": set(),
}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.removeprefix("prognostica.").split(".")[0]


@pytest.mark.parametrize("layer", FORBIDDEN)
def test_imports_run_one_way(layer):
    paths = list((ROOT / layer).rglob("*.py"))
    banned = FORBIDDEN[layer] | {"pickle", "tests", "benchmarks"}
    # A job's own pipe is the one place for a pickle.
    paths = [path for path in paths if path.stem not in ("jobs", "worker")]
    assert paths
    assert [(str(path), name) for path in paths for name in imports(path) if name in banned] == []


def test_built_files_are_plain_and_none_is_an_outside_source():
    paths = list((ROOT / "data" / "built").glob("[!.]*/*"))
    assert {path.suffix for path in paths} <= {".json", ".parquet", ".npz"}
    digests = {hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    assert not digests & {source.sha256 for source in manifest().values()}
