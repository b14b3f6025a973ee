"""No file takes more memory than its cells, and no output is refused after the work."""

import io
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import openpyxl
import pytest

from prognostica import ROOT, cli
from prognostica.data import tables
from prognostica.data.errors import InputError
from prognostica.data.limits import Limits
from prognostica.data.tables import read_file, read_table

CASE = ROOT / "tests" / "fixtures" / "cases" / "uncalculated-formula.xlsx"
MEASURED = """
import re, sys
from pathlib import Path
from prognostica.data.tables import read_file
shapes = [read_file(Path(name), ()).cells.shape for name in sys.argv[1:]]
print(shapes, re.search(r"VmHWM:\\s*(\\d+)", Path("/proc/self/status").read_text())[1], sep="|")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_follows_the_filled_cells(tmp_path):
    book = openpyxl.Workbook()
    for sheet in [book.active, *(book.create_sheet() for _ in range(4))]:
        sheet["A1"], sheet["A2"], sheet["XFD1048576"] = "age", 40, "stray"
    book.save(tmp_path / "stray.xlsx")
    rows = "1,40\n" * 495_000
    (tmp_path / "commas.csv").write_text(f"id,age\n{rows}2,41{',' * 498}\n{rows}")
    command = [sys.executable, "-c", MEASURED, tmp_path / "stray.xlsx", tmp_path / "commas.csv"]
    shapes, kilobytes = subprocess.check_output(command, cwd=ROOT, text=True).split("|")
    assert shapes == "[(2, 2), (990001, 2)]"
    assert int(kilobytes) < 400_000


def with_sheet(rows, after="", text="age"):
    parts = {
        "xl/worksheets/sheet1.xml": f"<worksheet><sheetData>{rows}</sheetData>{after}</worksheet>",
        "xl/sharedStrings.xml": f"<sst><si><t>{text}</t></si></sst>",
    }
    changed = io.BytesIO()
    with zipfile.ZipFile(CASE) as source, zipfile.ZipFile(changed, "w", 8) as archive:
        for name in source.namelist():
            archive.writestr(name, parts.get(name) or source.read(name))
    return changed.getvalue()


SHARED, NUMBER = '<row><c t="s"><v>0</v></c></row>', "<row><c><v>1</v></c></row>"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (with_sheet(SHARED * 500, text="x" * 30_000), "unpacks to more"),
        (with_sheet("<a>" * 1000), "damaged"),
        (with_sheet(f"<row><c><v>{'1' * 6_000_000}</v></c></row>"), "damaged"),
        (with_sheet(f"<row>{'<c><v>1</v></c>' * 600}</row>"), 'sheet "Clinic".* 500 columns'),
        (with_sheet(NUMBER * 9, '<mergeCell ref="A1:XFD1048576"/>' * 9), "overlap"),
        (b"age\n1" + b"," * 6_000_000, "line 2 is longer"),
    ],
    ids=["one text many times", "deep", "long", "wide", "merged", "long line"],
)
def test_a_file_that_stands_for_too_much_is_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        read_table(content, "f", (), limits=Limits(unpacked=10_000_000))


@pytest.fixture
def score(tmp_path, capfd):
    def run(output, content="age\n40\n50\n"):
        (tmp_path / "in.csv").write_text(content)
        status = cli.main(["score", "ibd-covid", str(tmp_path / "in.csv"), "-o", str(output)])
        return status, capfd.readouterr().err

    return run


@pytest.mark.parametrize("name", ["out.csv", "out.xlsx"])
def test_the_output_of_a_table_at_the_limits_can_be_read(score, tmp_path, monkeypatch, name):
    monkeypatch.setattr(tables, "LIMITS", Limits(size=20, unpacked=20, columns=1, cells=2))
    monkeypatch.setattr(tables, "MAX_BYTES", 20)
    assert score(tmp_path / name)[0] == 0
    monkeypatch.setattr(tables, "MAX_BYTES", 150)
    assert read_file(tmp_path / name, ()).cells["age"].tolist() == ["40", "50"]
    assert score(tmp_path / name, "age\n40\n50\n60\n")[0] == 2


def test_an_output_that_cannot_be_written_is_refused_before_the_input_is_read(score, tmp_path):
    kept = tmp_path / "kept.csv"
    kept.write_text("earlier")
    kept.chmod(0o444)
    for output, cause in [(kept, "read-only"), (tmp_path / ("x" * 300), "too long")]:
        status, errors = score(output, content="")
        assert (status, cause in errors, errors.count("\n")) == (2, True, 1)
    assert kept.read_text() == "earlier"


def test_a_folder_that_takes_no_file_is_refused_before_the_input_is_read(score, monkeypatch):
    def refuse(**_):
        raise PermissionError(13, "Permission denied")

    # Permissions do not bind the superuser, who may be running the tests.
    monkeypatch.setattr("tempfile.TemporaryFile", refuse)
    assert score("out.csv", "") == (2, "prognostica: Cannot write out.csv: Permission denied.\n")


def test_a_disk_without_room_is_refused(score, tmp_path, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=200_000))
    status, errors = score(tmp_path / "out.csv", "age\n" + "40\n" * 5000)
    assert (status, "has 0.2 MB free" in errors) == (2, True)
    assert not (tmp_path / "out.csv").exists()


def test_a_cell_too_long_for_excel_is_named(score, tmp_path):
    status, errors = score(tmp_path / "out.xlsx", f"Title\nage,note\n40,{'x' * 40_000}\n")
    assert (status, 'Cell B3, under "note"' in errors) == (2, True)
