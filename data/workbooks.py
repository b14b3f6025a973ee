"""Reading Excel workbooks as rows of text, after checking that they unpack to a sane size."""

import datetime
import io
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from prognostica.data.errors import InputError
from prognostica.data.percentages import Places, column_number, percentage_cells

MAX_UNPACKED_BYTES = 600_000_000
MAX_SHEET_CELLS = 50_000_000

_WIDE_CELL = re.compile(rb' r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')
_CELL_ROW = re.compile(rb' r="[A-Z]+(\d{1,9})"')


def read_sheets(content: bytes) -> dict[str, Callable[[], Iterator[list[str]]]]:
    """For each visible sheet, a function that gives its rows from the first."""
    try:
        percentages: dict[str, Places] = {}
        if content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                _check_size(archive)
                percentages = percentage_cells(archive)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        return {
            sheet.name: partial(
                _rows,
                workbook.get_sheet_by_name(sheet.name, load_merged_cells=False),
                percentages.get(sheet.name, {}),
            )
            for sheet in workbook.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        }
    except (InputError, KeyboardInterrupt):
        raise
    except BaseException as error:  # The reader reports some damage as a Rust panic.
        raise InputError(
            "it is not a workbook that can be opened: it may be damaged or password-protected. "
            "Save it as .xlsx or CSV."
        ) from error


def _check_size(archive: zipfile.ZipFile) -> None:
    archive.getinfo("xl/workbook.xml")
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
        raise InputError(
            f"it unpacks to more than the limit of {MAX_UNPACKED_BYTES // 10**6} MB. "
            "Save it as CSV, or split it."
        )
    for member in archive.infolist():
        # Reading a member also proves that its declared size is true.
        with archive.open(member) as stream:
            unpacked = stream.read(member.file_size + 1)
        if _span(unpacked) > MAX_SHEET_CELLS:
            raise InputError(
                f"a sheet spans more than the limit of {MAX_SHEET_CELLS:,} cells. "
                "Delete any stray cell far from the table."
            )


def _span(sheet: bytes) -> int:
    """Rows times columns out to the farthest filled cell, all of which the reader allocates."""
    last_cell = sheet.rfind(b"<c ", 0, max(sheet.rfind(b"</c>"), 0))
    row = _CELL_ROW.search(sheet, last_cell) if last_cell >= 0 else None
    if row is None:
        return 0
    columns = map(column_number, set(_WIDE_CELL.findall(sheet)))
    return int(row[1]) * max(columns, default=26)


def _rows(sheet: CalamineSheet, percentages: Places) -> Iterator[list[str]]:
    if not sheet.height:
        return
    # The reader gives every row from the first, but no column before the first that is filled.
    first = sheet.start[1] + 1 if sheet.start else 1
    for number, row in enumerate(sheet.iter_rows(), 1):
        texts = [cell if isinstance(cell, str) else _text(cell) for cell in row]
        for column in percentages.get(number, ()):
            if 0 <= (at := column - first) < len(row) and isinstance(cell := row[at], float):
                texts[at] = f"{_text(100 * cell)}%"
        yield texts


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # Excel's own precision, so that 0.1 + 0.2 reads as it shows
    if isinstance(cell, datetime.date | datetime.time):
        return cell.isoformat()
    return str(cell).upper()
