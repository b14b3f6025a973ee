"""A target is out of date when what it uses changes, and only then."""

import ast
import importlib
import itertools
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

import pytest

from prognostica.data import store
from prognostica.data.errors import InputError
from prognostica.models import build
from prognostica.models.build.targets import TARGETS
from prognostica.models.core.deferred import Deferred

TOY = {
    "work": """
import numpy as np
from PACKAGE import parts

def build(out):
    from PACKAGE.parts import GENE
    total = parts.shifted(GENE.limits[0]) + GENE.half() + np.sum(parts.WEIGHTS)
    if total < 0 or not __file__:
        raise ValueError("A message")
    (out / "answer.json").write_text(str(int(total)))
""",
    "parts": """
from dataclasses import dataclass
import numpy as np

SIGNAL = 19
UNUSED = 1
WEIGHTS = np.arange(3) * 1.0

@dataclass(frozen=True)
class Gene:
    label: str
    limits: tuple
    length: int = 40

    def half(self):
        return self.length / 2

    def title(self):
        return self.label.upper()

GENE = Gene("A label", (0, 1667))

def shifted(position, by=SIGNAL):
    return position + by
""",
}
_packages = itertools.count()


@pytest.fixture
def toy(tmp_path, monkeypatch):
    """Write the toy project with these replacements, as a package of its own."""
    monkeypatch.syspath_prepend(tmp_path)

    def write(*replacements, modules=TOY):
        package = tmp_path / f"toy{next(_packages)}"
        package.mkdir()
        for name, text in modules.items():
            for old, new in (*replacements, ("PACKAGE", package.name)):
                name, text = name.replace(old, new), text.replace(old, new)
            (package / f"{name}.py").write_text(text)
        importlib.invalidate_caches()
        return Deferred(f"{package.name}.work:build")

    return write


@pytest.fixture
def built(tmp_path, monkeypatch):
    # A new process runs the main module again, and a test of a page leaves that page there.
    monkeypatch.setitem(sys.modules, "__main__", ModuleType("__main__"))
    (tmp_path / "data" / "built").mkdir(parents=True)
    monkeypatch.setattr(store, "BUILT", tmp_path / "data" / "built")
    return store.BUILT


@pytest.mark.parametrize("name", TARGETS)
def test_built_files_are_up_to_date(name):
    assert build.is_current(name, TARGETS[name]), f"run `prognostica build {name}`"


def test_every_built_folder_has_a_target_that_follows_those_it_reads():
    assert {path.name for path in store.BUILT.glob("[!.]*")} == set(TARGETS)
    for place, name in enumerate(TARGETS):
        read = {path.split("/")[1] for path in store.read_record(name)["read"] if "built/" in path}
        assert read <= set(list(TARGETS)[:place]), name


@pytest.mark.parametrize(
    "change",
    [
        ("SIGNAL = 19", "SIGNAL = 20"),
        ("1667", "1666"),
        ("= 40", "= 41"),
        ("length / 2", "length / 3"),
        ("arange(3)", "arange(4)"),
        ("position + by", "by + by"),
        ("np.sum", "np.max"),
        ("total < 0", "total < 1"),
    ],
)
def test_a_change_to_what_is_reached_outdates_a_target(toy, change):
    assert build.fingerprint(toy(change)).digest != build.fingerprint(toy()).digest


@pytest.mark.parametrize(
    "change",
    [
        ("A label", "Another label"),
        ("A message", "Another message"),
        ("UNUSED = 1", "UNUSED = 2"),
        ("upper", "lower"),
        ("parts", "pieces"),
        ("shifted", "moved"),
        ("position", "place"),
        ("Gene", "Locus"),
        ("SIGNAL", "LEADER"),
        ("def half(self):", 'def half(self) -> float:\n        """Words."""  # More words.'),
    ],
)
def test_labels_names_and_places_do_not(toy, change):
    assert build.fingerprint(toy(change)).digest == build.fingerprint(toy()).digest


@cache
def raising_lines(file):
    nodes = ast.walk(ast.parse(Path(file).read_text(encoding="utf-8")))
    raises = [node for node in nodes if isinstance(node, ast.Raise)]
    return {line for node in raises for line in range(node.lineno, node.end_lineno + 1)}


def words_a_refusal(frame):
    """Whether the call is part of a `raise`, whose wording a fingerprint leaves out."""
    while frame := frame.f_back:
        file = frame.f_code.co_filename
        ours = "models." in frame.f_globals.get("__name__", "") and file != "<string>"
        if ours and frame.f_lineno in raising_lines(file):
            return True
    return False


@pytest.mark.parametrize("name", ["fviii-classes", "ssc-registry", "methods-ssc-cohort"])
def test_the_fingerprint_holds_every_function_that_a_build_runs(name, sources, tmp_path):
    reached = {(c.co_filename, c.co_name) for c in build.fingerprint(TARGETS[name]).functions}
    ran, work = set(), TARGETS[name]

    def note(frame, event, _):
        code, module = frame.f_code, frame.f_globals.get("__name__", "")
        ours = event == "call" and "models." in module and "<" not in code.co_qualname
        if ours and not words_a_refusal(frame):
            ran.add((code.co_filename, code.co_name))

    sys.setprofile(note)
    try:
        work(tmp_path)
    finally:
        sys.setprofile(None)
    assert len(ran) > 3
    assert {name for file, name in ran - reached if file != "<string>"} <= {"__call__", "load"}


def test_a_data_file_that_was_read_outdates_a_target(toy, built):
    figures = built.parent / "figures.csv"
    figures.write_text("7")
    work = toy(("str(int(total))", f"open({str(figures)!r}).read()"))
    build.build("toy", work)
    assert (store.read_json("toy", "answer.json"), build.is_current("toy", work)) == (7, True)
    figures.write_text("8")
    assert not build.is_current("toy", work)


@pytest.mark.parametrize("file", ["answer.json", store.RECORD])
def test_a_damaged_built_file_is_never_read(toy, built, file):
    build.build("toy", work := toy())
    (built / "toy" / file).write_text("41")
    assert not build.is_current("toy", work)
    with pytest.raises(InputError, match="prognostica build toy"):
        store.read_json("toy", "answer.json")


def test_a_killed_build_leaves_the_earlier_files_whole(toy, built):
    build.build("toy", toy())
    with pytest.raises(InputError, match="stopped"):
        build.build("toy", toy(("str(int(total)))", "'4'); __import__('os')._exit(9)")))
    assert store.read_json("toy", "answer.json") == 42
    assert [path.name for path in built.iterdir()] == ["toy"]
