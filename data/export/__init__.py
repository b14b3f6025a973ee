"""Writing tables so that a spreadsheet never runs a user's text as a formula."""

import codecs
from collections.abc import Iterator

import pandas as pd

from prognostica.data.export.delimited import csv_chunks
from prognostica.data.export.xlsx import check_fits_excel, excel_chunks

__all__ = ["check_fits_excel", "csv_chunks", "excel_chunks", "to_csv", "to_excel"]

_BATCH_CELLS = 1_000_000


def to_csv(frame: pd.DataFrame, for_spreadsheet: bool = True) -> bytes:
    """UTF-8 CSV. Excel needs the byte-order mark that `for_spreadsheet` adds; programs do not."""
    return b"".join([codecs.BOM_UTF8 * for_spreadsheet, *csv_chunks(_batches(frame))])


def to_excel(frame: pd.DataFrame) -> bytes:
    """A workbook of one sheet, made in memory."""
    return b"".join(excel_chunks(_batches(frame), len(frame)))


def _batches(frame: pd.DataFrame) -> Iterator[pd.DataFrame]:
    size = _BATCH_CELLS // max(frame.shape[1], 1)
    return (frame.iloc[start : start + size] for start in range(0, max(len(frame), 1), size))
