"""Text exports of VEP, ANNOVAR and ClinVar, and tables that spread a position over columns.

Each gains the columns that a plain table would have, and keeps its own.
"""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace

import pandas as pd

from prognostica.data.cells import Cells
from prognostica.data.columns import match_columns, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.tables import MAX_BYTES, Table, read_table
from prognostica.models.variants.files.records import build_in
from prognostica.models.variants.files.stream import Text

_PARTS = (
    Field("chrom", "Chromosome", Kind.TEXT, aliases=("chr",)),
    Field("pos", "Position", Kind.TEXT, aliases=("start",)),
    Field("ref", "Reference allele", Kind.TEXT),
    Field("alt", "Alternate allele", Kind.TEXT),
)
_Row = Mapping[str, str]
_Reader = Callable[[_Row], dict[str, str]]


def read_export(text: Text) -> Table | None:
    """None unless the file is one of these, or is a compressed table."""
    comments = b"".join(re.findall(rb"\A(?:##.*\n)+", text.opening))
    first = text.opening[len(comments) :].partition(b"\n")[0].decode(errors="replace")
    reader = _reader([name.strip('"\r ') for name in re.split("[\t,;]", first)])
    if not (reader or text.is_compressed or (comments and first.startswith("#"))):
        return None
    content = bytearray()
    for piece in text.pieces:
        content += piece
        if len(content) > MAX_BYTES:
            raise InputError(
                f"The table is over {MAX_BYTES // 10**6} MB. Keep only the gene's rows."
            )
    table = read_table(bytes(content[len(comments) :]), "the table", (), header_row=1)
    table = replace(table, lines=table.lines + comments.count(b"\n"), header_row=None)
    if not (reader := _reader(list(table.cells))):
        return table
    rows = table.cells.frame().to_dict("records")
    added = pd.DataFrame([reader(row) for row in rows] or {"variant": []}, dtype="str").fillna("")
    stated = re.findall(r"^## assembly.*", comments.decode(errors="replace"), re.MULTILINE)
    if build := build_in(" ".join(stated)):
        added["assembly"] = build
    added = added.drop(columns=list(table.cells), errors="ignore")
    cells = table.cells.with_columns(Cells.of(added).held)
    return replace(table, cells=cells, headers=(*table.headers, *added))


def _reader(headers: list[str]) -> _Reader | None:
    names = {words(header) for header in headers}
    if "variant" in names:
        return None
    if "#Uploaded_variation" in headers:
        return _vep
    if "Name" in headers and names & {"gene s", "genesymbol"}:
        return lambda row: {"variant": row["Name"]}
    try:
        parts = match_columns(headers, _PARTS)
    except InputError:
        parts = {}
    place = [parts[part.name] for part in _PARTS] if len(parts) == len(_PARTS) else []
    if annotations := [name for name in headers if name.startswith(("AAChange.", "GeneDetail."))]:
        return lambda row: _annovar(row, sorted(annotations), place)
    if place and not any(
        re.search("hgvs|cdna|mutation|^f.* variant$| change$", name) for name in names
    ):
        return lambda row: {"variant": _position(row, place)}
    return None


def _vep(row: _Row) -> dict[str, str]:
    extra = dict(item.partition("=")[::2] for item in row.get("Extra", "").split(";"))
    added = {name: extra[name] for name in ("SYMBOL", "HGVSp") if name in extra}
    cdna = extra.get("HGVSc") or row.get("HGVSc", "")
    return {"variant": cdna.strip("-") or row["#Uploaded_variation"]} | added


def _annovar(row: _Row, annotations: list[str], place: list[str]) -> dict[str, str]:
    named = (row[name] for name in annotations if ":c." in row[name])
    # Its VCF output cannot hold a semicolon, and its tables inherit the escape.
    return {"variant": next(named, _position(row, place)).replace("\\x3b", ";").rstrip(",")}


def _position(row: _Row, place: list[str]) -> str:
    return (
        ":".join(row[name].strip() for name in place[:2])
        + " "
        + ">".join(row[name].strip() for name in place[2:])
        if place
        else ""
    )
