import ast
import hashlib
import subprocess
import sys

import pytest

from prognostica.data.sources import manifest
from tests.dashboard import ROOT

PACKAGES = [
    "metrics",
    "core",
    "validation",
    "training",
    "summaries",
    "variants",
    "conditions",
    "papers",
    "build",
]
LAYERS = ["data", *(f"models.{name}" for name in PACKAGES), "components", "pages"]


def imports(layer):
    for path in (ROOT / layer.replace(".", "/")).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path.stem, alias.name) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from ((path.stem, f"{node.module}.{alias.name}") for alias in node.names)


def test_every_package_of_models_has_its_place():
    assert {path.parent.name for path in ROOT.glob("models/*/__init__.py")} == set(PACKAGES)


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_run_one_way(layer):
    above = [*LAYERS[LAYERS.index(layer) + 1 :], "api", "cli", "commands"]
    banned = [f"prognostica.{name}" for name in above]
    banned += ["tests", "benchmarks", "data", "models", "components"]
    banned += ["streamlit", "plotly"] if layer not in ("components", "pages") else []
    found = list(imports(layer))
    assert found
    assert [one for one in found if any(f"{one[1]}.".startswith(f"{no}.") for no in banned)] == []


def test_a_pickle_passes_only_between_a_job_and_its_own_worker():
    users = {file for layer in LAYERS for file, name in imports(layer) if name.startswith("pickle")}
    assert users == {"jobs", "worker"}


def test_built_files_are_plain_and_none_is_an_outside_source():
    paths = list((ROOT / "data" / "built").glob("[!.]*/*"))
    assert {path.suffix for path in paths} <= {".json", ".parquet", ".npz"}
    digests = {hashlib.sha256(path.read_bytes()).hexdigest() for path in paths}
    assert not digests & {source.sha256 for source in manifest().values()}


def test_nothing_but_a_build_needs_biotite():
    script = """
import importlib, pathlib, sys
sys.modules["biotite"] = None
for path in pathlib.Path("components").rglob("*.py"):
    importlib.import_module(".".join(["prognostica", *path.with_suffix("").parts]))
from prognostica import cli, develop, score, train, validate
sys.exit(cli.main(["build"]))
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 2, done.stderr
    assert 'pip install ".[build]"' in done.stderr
