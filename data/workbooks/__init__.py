"""Reading Excel workbooks. Memory follows the cells that are filled, not how far apart they lie."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol

from prognostica.data.errors import InputError
from prognostica.data.limits import Limits
from prognostica.data.sheets import Sheet

_MAX_SHEETS = 200


class Workbook(Protocol):
    """Either format."""

    names: list[str]
    """Of the visible sheets."""

    def read(self, name: str, last_row: int | None = None) -> Sheet:
        """A sheet, or about so many rows of it with merged cells left as they are stored."""


@contextmanager
def open_workbook(content: bytes, limits: Limits) -> Iterator[Workbook]:
    """The workbook. Any damage that is met while it is open becomes an InputError."""
    try:
        book: Workbook
        if content.startswith(b"PK"):
            from prognostica.data.workbooks.xlsx import Xlsx

            book = Xlsx(content, limits)
        else:
            from prognostica.data.workbooks.xls import Xls

            book = Xls(content, limits)
        if not book.names:
            raise InputError("it has no visible sheet.")
        if len(book.names) > _MAX_SHEETS:
            raise InputError(f"it has more than the limit of {_MAX_SHEETS} sheets.")
        yield book
    except InputError:
        raise
    except Exception as error:  # Damage can surface as almost any error of the parsers.
        raise InputError(
            "it is not a workbook that can be opened: it may be damaged or password-protected. "
            "Save it as .xlsx or CSV."
        ) from error
