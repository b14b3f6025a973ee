"""Writing tables so that a spreadsheet never runs a user's text as a formula."""

import io

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.errors import InputError

EXCEL_CELL_CHARACTERS = 32_767
_FORMULA_START = r"\s*[=@+-]"
# A spreadsheet may split at semicolons or tabs, and so find a formula inside a bare cell.
_NEEDS_QUOTES = r'[",;\t\r\n]'
_HARMLESS = r"\s*[+-]+[0-9.,]*([eE][+-]?[0-9]+)?%?\s*"


def to_csv(frame: pd.DataFrame, for_spreadsheet: bool = True) -> bytes:
    """UTF-8 CSV. Excel needs the byte-order mark that `for_spreadsheet` adds; programs do not."""
    # Arrow's own writer quotes every text cell, and pandas' takes five times as long.
    headers = _csv_cells(pd.Series(frame.columns, dtype="str")).to_pylist()
    columns = [_csv_cells(frame.iloc[:, at]) for at in range(frame.shape[1])]
    rows = pc.binary_join_element_wise(*columns, pa.scalar(",", pa.large_string()))
    text = "\n".join([",".join(headers), *rows.to_pylist(), ""])
    return text.encode("utf-8-sig" if for_spreadsheet else "utf-8")


def to_excel(frame: pd.DataFrame) -> bytes:
    """A workbook of one sheet, made in memory, in which text stays text."""
    import xlsxwriter

    stream = io.BytesIO()
    options = {"in_memory": True, "strings_to_formulas": False, "strings_to_urls": False}
    with xlsxwriter.Workbook(stream, options) as workbook:
        sheet = workbook.add_worksheet()
        sheet.freeze_panes(1, 0)
        bold = workbook.add_format({"bold": True})
        for at, header in enumerate(frame.columns):
            sheet.set_column(at, at, min(max(len(str(header)) + 2, 11), 40))
            sheet.write_string(0, at, str(header), bold)
            for row, cell in enumerate(frame.iloc[:, at].tolist(), 1):
                if isinstance(cell, str):
                    if len(cell) > EXCEL_CELL_CHARACTERS:
                        raise InputError(f"A cell in row {row} is too long for Excel. Use CSV.")
                    if cell:
                        sheet.write_string(row, at, cell)
                elif not pd.isna(cell):
                    sheet.write(row, at, cell)
    return stream.getvalue()


def _csv_cells(column: pd.Series) -> pa.Array:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, from_pandas=True).cast(pa.large_string()).fill_null("")
    codes, distinct = column.astype("str").fillna("").factorize()
    text = pd.Series(distinct)
    text = text.mask(text.str.match(_FORMULA_START) & ~text.str.fullmatch(_HARMLESS), "'" + text)
    text = text.mask(text.str.contains(_NEEDS_QUOTES), '"' + text.str.replace('"', '""') + '"')
    return pa.array(text, pa.large_string()).take(codes)
