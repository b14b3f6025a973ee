"""How large a table may be. They bound the memory that any one file can take."""

from dataclasses import dataclass

from prognostica.data.errors import InputError


@dataclass(frozen=True)
class Limits:
    """Rows and columns count only if something is in them."""

    size: int = 200_000_000
    unpacked: int = 600_000_000
    rows: int = 1_000_000
    columns: int = 500
    cells: int = 50_000_000

    def check_size(self, size: int) -> None:
        """Refuse a file of too many bytes."""
        if size > self.size:
            raise InputError(f"it is larger than the limit of {self.size // 10**6} MB. Split it.")

    def check_unpacked(self, size: int) -> None:
        """Refuse a small file that stands for too much."""
        if size > self.unpacked:
            raise InputError(
                f"it unpacks to more than the limit of {self.unpacked // 10**6} MB. "
                "Save it as CSV, or split it."
            )

    def check_shape(self, rows: int, columns: int, spare_rows: int = 0) -> None:
        """Refuse too many rows, columns or cells. `spare_rows` may yet prove to be headings."""
        if rows - spare_rows > self.rows:
            raise InputError(f"it has more than the limit of {self.rows:,} rows. Split it.")
        if columns > self.columns:
            raise InputError(f"it has more than the limit of {self.columns} columns.")
        if (rows - spare_rows) * columns > self.cells:
            raise InputError(f"it has more than the limit of {self.cells:,} cells. Split it.")


LIMITS = Limits()
SCORED_LIMITS = Limits(size=4 * 10**9, unpacked=12 * 10**9, columns=700, cells=250_000_000)
"""Room for the columns that `score` adds to a table at the limits. Never for an upload."""
