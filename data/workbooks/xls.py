"""Reading the older .xls, whose sheets are small by its own limits."""

import io
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import xlrd

from prognostica.data.cells import TEXT
from prognostica.data.limits import Limits
from prognostica.data.sheets import Block, Sheet, scattered_block
from prognostica.data.workbooks.cells import fill_merged, number_format, number_text

_BLOCK_ROWS = 50
_NUMBERS = (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE)


class Xls:
    """A workbook of Excel 97 to 2003. One sheet at a time is in memory."""

    def __init__(self, content: bytes, limits: Limits) -> None:
        self._limits = limits
        self._book = book = xlrd.open_workbook(
            file_contents=content,
            logfile=io.StringIO(),
            formatting_info=True,
            on_demand=True,
            ragged_rows=True,
        )
        codes = {key: one.format_str for key, one in book.format_map.items()}
        self._formats = [
            number_format(style.format_key, codes.get(style.format_key)) for style in book.xf_list
        ]
        self.names = []
        for name in book.sheet_names():
            if not book.sheet_by_name(name).visibility:
                self.names.append(name)
            book.unload_sheet(name)

    def read(self, name: str, last_row: int | None = None) -> Sheet:
        """A sheet, or so many rows of it with merged cells left as they are stored."""
        stored = self._book.sheet_by_name(name)
        self._book.unload_sheet(name)
        typed: set[int] = set()
        count = min(stored.nrows, last_row or stored.nrows)
        sheet = Sheet.from_blocks(self._blocks(stored, count, typed), self._limits)
        sheet.typed = typed
        sheet.hidden = [row + 1 for row, about in stored.rowinfo_map.items() if about.hidden]
        if last_row is None:
            ranges = [(a + 1, b, c, d - 1) for a, b, c, d in stored.merged_cells]
            fill_merged(sheet, ranges, self._limits)
        return sheet

    def _blocks(self, stored: xlrd.sheet.Sheet, count: int, typed: set[int]) -> Iterator[Block]:
        size = 0
        for start in range(0, count, _BLOCK_ROWS):
            cells = []
            for row in range(start, min(start + _BLOCK_ROWS, count)):
                for column, cell in enumerate(stored.row(row)):
                    if text := self._text(cell):
                        cells.append((row + 1, column, text))
                        size += len(text)
                        if cell.ctype != xlrd.XL_CELL_TEXT:
                            typed.add(column)
            self._limits.check_unpacked(size)
            if cells:
                rows, columns, texts = zip(*cells, strict=True)
                places = np.array(rows), np.array(columns)
                yield scattered_block(*places, pa.array(texts, TEXT), self._limits)

    def _text(self, cell: xlrd.sheet.Cell) -> str:
        if cell.ctype in _NUMBERS:
            kind = self._formats[cell.xf_index]
            return number_text(repr(cell.value), kind, bool(self._book.datemode))
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return "TRUE" if cell.value else "FALSE"
        return cell.value if cell.ctype == xlrd.XL_CELL_TEXT else ""
