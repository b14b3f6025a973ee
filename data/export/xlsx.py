"""Writing .xlsx as a stream.

XlsxWriter holds every cell in memory, or else in temporary files, where patients must not go.
"""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from datetime import datetime, timedelta
from itertools import chain

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.cells import TEXT
from prognostica.data.errors import InputError
from prognostica.data.export.columns import as_text, content, joined
from prognostica.data.sheets import cell_name
from prognostica.data.tables import Table

CELL_CHARACTERS = 32_767

_SHEET = "Sheet1"
_ROWS_AT_ONCE = 10_000
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINK = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_BOLD, _DATE, _MOMENT, _TIME, _PERCENT, _FINE_PERCENT, _WHOLE = range(1, 8)
_FORMATS = (164, 165, 21, 9, 10, 1)
# Only what reads back exactly is a number: no 007, and no more than Excel's 15 digits.
_NUMBER = r"-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?(e[+-][0-9]{2})?"
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d(T\d\d:\d\d:\d\d)?|(\d\d:\d\d:\d\d)")
_UNWRITABLE = "[\x00-\x08\x0b-\x1f\ufffe\uffff]"


def _links(*links: tuple[str, str]) -> str:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{_LINK}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(links, 1)
    )
    return f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{listed}</Relationships>'


_PARTS = {
    "[Content_Types].xml": (
        f'<Types xmlns="{_SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        '<Default Extension="xml" ContentType="application/xml"/>'
        f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
        f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
        f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>'
    ),
    "_rels/.rels": _links(("officeDocument", "xl/workbook.xml")),
    "xl/_rels/workbook.xml.rels": _links(
        ("worksheet", "worksheets/sheet1.xml"), ("styles", "styles.xml")
    ),
    "xl/workbook.xml": (
        f'<workbook {_MAIN} xmlns:r="{_LINK}"><bookViews><workbookView/></bookViews>'
        f'<sheets><sheet name="{_SHEET}" sheetId="1" r:id="rId1"/></sheets></workbook>'
    ),
    "xl/styles.xml": (
        f'<styleSheet {_MAIN}><numFmts count="2"><numFmt numFmtId="164" formatCode="yyyy-mm-dd"/>'
        '<numFmt numFmtId="165" formatCode="yyyy-mm-dd hh:mm:ss"/></numFmts><fonts count="2">'
        '<font><sz val="11"/><name val="Calibri"/></font>'
        '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts><fills count="2">'
        '<fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills><borders count="1">'
        "<border><left/><right/><top/><bottom/><diagonal/></border></borders>"
        '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/>'
        f'</cellStyleXfs><cellXfs count="{2 + len(_FORMATS)}">'
        + "".join(
            f'<xf numFmtId="{number}" fontId="{font}" fillId="0" borderId="0" xfId="0" '
            'applyFont="1" applyNumberFormat="1"/>'
            for number, font in [(0, 0), (0, 1), *((number, 0) for number in _FORMATS)]
        )
        + '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/>'
        "</cellStyles></styleSheet>"
    ),
}


def check_fits_excel(table: Table) -> None:
    """Refuse, before any work, a user's table with a text that no cell can hold."""
    where = f' of the sheet "{table.sheet}"' if table.sheet else ""
    for at, (name, column) in enumerate(table.cells.held.items()):
        too_long = pc.utf8_length(column.texts).to_numpy() > CELL_CHARACTERS
        if too_long.any():
            line = table.lines[column.by_row(too_long).argmax()]
            raise _too_long(cell_name(line, at) + where, name)


def excel_chunks(batches: Iterable[pd.DataFrame], count: int) -> Iterator[bytes]:
    """A workbook of frames that have the same columns and `count` rows in all, a piece at a time.

    Text stays text, but for the numbers and dates in the columns at a frame's `attrs["typed"]`.
    """
    batches, sink, line = iter(batches), _Sink(), 2
    first = next(batches)
    with zipfile.ZipFile(sink, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, part in _PARTS.items():
            archive.writestr(name, part)
        # Some spreadsheets take the 64-bit form for damage, so only a huge sheet has it.
        huge = count * first.shape[1] > 15_000_000
        with archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=huge) as sheet:
            sheet.write(_opening(first))
            for batch in chain([first], batches):
                for start in range(0, len(batch), _ROWS_AT_ONCE):
                    frame = batch.iloc[start : start + _ROWS_AT_ONCE]
                    sheet.write(_rows(frame, line, batch.attrs.get("typed", ())))
                    line += len(frame)
                    yield sink.drain()
            sheet.write(b"</sheetData></worksheet>")
    yield sink.drain()


class _Sink(io.RawIOBase):
    def __init__(self) -> None:
        self._written = bytearray()

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self._written += data
        return len(data)

    def drain(self) -> bytes:
        written, self._written = bytes(self._written), bytearray()
        return written


def _opening(frame: pd.DataFrame) -> bytes:
    headers = [str(name) for name in frame.columns]
    # A date in too narrow a column shows as ####.
    lengths = [
        max(map(len, [str(name), *as_text(column).tolist()]))
        for name, column in frame.head(100).items()
    ]
    widths = "".join(
        f'<col min="{at}" max="{at}" width="{min(max(length + 2, 11), 40)}" customWidth="1"/>'
        for at, length in enumerate(lengths, 1)
    )
    cells = "".join(
        f'<c r="{cell_name(1, at)}" s="{_BOLD}{text}'
        for at, text in enumerate(_text_cells(pa.array(headers, TEXT)).tolist())
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n<worksheet {_MAIN}><sheetViews>'
        '<sheetView workbookViewId="0"><pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" '
        f'state="frozen"/></sheetView></sheetViews><cols>{widths}</cols>'
        f'<sheetData><row r="1">{cells}</row>'
    ).encode()


def _rows(frame: pd.DataFrame, line: int, typed: Iterable[int]) -> memoryview:
    lines = pa.array(np.arange(line, line + len(frame))).cast(TEXT)
    cells = []
    for at, (name, column) in enumerate(frame.items()):
        if column.dtype == object:
            column = column.infer_objects()
        if column.dtype.kind == "f":
            column = column.where(np.isfinite(column))
        texts = as_text(column)
        if pd.api.types.is_bool_dtype(column):
            rest = joined(
                '" t="b"><v>', pc.equal(texts, "true").cast("int8").cast(TEXT), "</v></c>"
            )
        elif pd.api.types.is_numeric_dtype(column):
            rest = joined('"><v>', texts, "</v></c>")
        else:
            for row in np.flatnonzero(pc.utf8_length(texts).to_numpy() > CELL_CHARACTERS)[:1]:
                raise _too_long(cell_name(line + int(row), at), name)
            coded = texts.dictionary_encode()
            rest = (_typed_cells if at in typed else _text_cells)(coded.dictionary)
            rest = rest.take(coded.indices)
        whole = joined(f'<c r="{cell_name(1, at)[:-1]}', lines, rest)
        cells.append(pc.if_else(pc.equal(texts, ""), texts, whole))
    return content(joined('<row r="', lines, '">', *cells, "</row>"))


def _too_long(cell: str, header: object) -> InputError:
    return InputError(
        f'Cell {cell}, under "{header}", has more than the {CELL_CHARACTERS:,} characters that '
        "Excel allows. Use CSV."
    )


def _text_cells(texts: pa.Array) -> pa.Array:
    """Each cell's element, from the quotation mark that closes its name."""
    texts = pc.replace_substring_regex(texts, "_(x[0-9A-Fa-f]{4}_)", r"_x005F_\1")
    for sign, entity in (("&", "&amp;"), ("<", "&lt;"), (">", "&gt;"), ("\r", "&#13;")):
        texts = pc.replace_substring(texts, sign, entity)
    if pc.any(pc.match_substring_regex(texts, _UNWRITABLE)).as_py():
        escaped = (re.sub(_UNWRITABLE, lambda m: f"_x{ord(m[0]):04X}_", t) for t in texts.tolist())
        texts = pa.array(escaped, TEXT)
    return joined('" t="inlineStr"><is><t xml:space="preserve">', texts, "</t></is></c>")


def _typed_cells(texts: pa.Array) -> pa.Array:
    return pc.coalesce(pa.array(map(_typed_cell, texts.tolist()), TEXT), _text_cells(texts))


def _typed_cell(text: str) -> str | None:
    """The inverse of the way in which a workbook's numbers and dates are read."""
    style, value = 0, text.removesuffix("%")
    if re.fullmatch(_NUMBER, value) and f"{float(value):.15g}" == value:
        if value != text:
            style = _FINE_PERCENT if "." in value else _PERCENT
            value = f"{float(value) / 100:.15g}"
        elif value.isdigit() and len(value) > 11:
            style = _WHOLE  # Excel would otherwise show an ID as 1.23457E+11.
    elif found := _ISO_DATE.fullmatch(text):
        origin = datetime(1899, 12, 30)
        try:
            moment = datetime.fromisoformat(f"{origin.date()}T{text}" if found[2] else text)
        except ValueError:
            return None
        days = (moment - origin) / timedelta(days=1)
        if days < 61 and not found[2]:
            return None
        style, value = _TIME if found[2] else _MOMENT if found[1] else _DATE, repr(days)
    elif text in ("TRUE", "FALSE"):
        return f'" t="b"><v>{int(text == "TRUE")}</v></c>'
    else:
        return None
    return f'" s="{style}"><v>{value}</v></c>'
