"""What a workbook's cells say: numbers under their formats, and merged cells."""

import re
from collections.abc import Sequence
from datetime import datetime, timedelta
from decimal import Decimal
from enum import IntEnum

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.cells import Column
from prognostica.data.errors import InputError
from prognostica.data.limits import Limits
from prognostica.data.sheets import Sheet, is_filled

Merged = tuple[int, int, int, int]
"""The first and last row, from 1, and the first and last column, from 0."""

# A sign in quotes, brackets or after an escape is only decoration. [h] is elapsed time.
_DECORATION = re.compile(r'"[^"]*"|\[(?![hms]+])[^]]*]|[\\_*].|general', re.IGNORECASE)
_DATE_FORMATS = {*range(14, 23), *range(27, 37), 45, 46, 47, *range(50, 59)}


class Format(IntEnum):
    """What a stored number stands for."""

    NUMBER = 0
    PERCENTAGE = 1
    DATE = 2


def number_format(number: int, code: str | None) -> Format:
    """The kind of a format, from its code or else from its number among Excel's own."""
    if not code:
        dated = Format.DATE if number in _DATE_FORMATS else Format.NUMBER
        return Format.PERCENTAGE if number in (9, 10) else dated
    code = _DECORATION.sub("", code[:255]).lower()
    if "%" in code:
        return Format.PERCENTAGE
    return Format.DATE if re.search("[dmyhs]", code) else Format.NUMBER


def number_text(stored: str, kind: Format, from_1904: bool) -> str:
    """A stored number as text: 25% for a percentage, and ISO 8601 for a date or a time."""
    try:
        value = float(stored)
    except ValueError:
        return stored
    if kind is Format.PERCENTAGE:
        return f"{100 * value:.15g}%"
    if kind is Format.DATE and 0 <= value < 2_957_000:
        # Excel counts a 29 February 1900 that never was.
        origin = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 + (value < 60))
        moment = origin + timedelta(seconds=round(value * 86_400))
        if value < 1:
            return moment.time().isoformat()
        return moment.isoformat().removesuffix("T00:00:00")
    if 1e15 <= abs(value) < 1e30:
        return f"{Decimal(stored):.0f}"  # So long a number is an ID, and every digit counts.
    return f"{value:.15g}"  # Excel's own precision, so that 0.1 + 0.2 reads as it shows


def fill_merged(sheet: Sheet, ranges: Sequence[Merged], limits: Limits) -> None:
    """Give each range's value to every cell that it covers. No row or column is added."""
    if not (ranges and sheet.columns):
        return
    first_line, last_line, left, right = np.array(ranges).T
    top = np.asarray(sheet.lines.searchsorted(first_line))
    end = np.asarray(sheet.lines.searchsorted(last_line, "right"))
    held = (top < end) & (sheet.lines[top.clip(max=len(sheet.lines) - 1)] == first_line)
    values = np.full(len(ranges), "", dtype=object)
    for place, column in sheet.columns.items():
        own = np.flatnonzero(held & (left == place))
        if len(own):
            values[own] = column.text().take(top[own]).to_pylist()
    texts = pa.array(values, pa.large_string())
    held &= is_filled(texts)
    size = 0
    for place, column in sheet.columns.items():
        over = np.flatnonzero(held & (left <= place) & (place <= right))
        heights = (end - top)[over]
        if heights.sum() > len(column):
            raise InputError("its merged cells overlap. Save it as CSV.")
        if len(over):
            size += int(heights @ np.asarray(pc.binary_length(texts))[over])
            limits.check_unpacked(size)
            rows = np.arange(heights.sum()) + np.repeat(end[over] - heights.cumsum(), heights)
            sources = np.arange(len(column))
            sources[rows] = len(column) + np.repeat(over, heights)
            filled = pa.chunked_array([*column.text().chunks, texts]).take(sources)
            sheet.columns[place] = Column.of(filled)
