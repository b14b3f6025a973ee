"""A table's problems, grouped by column and cause."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from prognostica.data.codings import ASK
from prognostica.data.mapped import Mapped
from prognostica.data.redcap import JOINED, OTHER_EVENT
from prognostica.data.tables import Table

_CELL = r'^(in )?"(.*?)"(,| is | has )'
_EXAMPLES = 5
_LENDING = (JOINED, OTHER_EVENT)


@dataclass(frozen=True)
class Problem:
    """One cause in one column."""

    field: str
    """The field's name, or "" for whole rows."""
    column: str
    """The user's own header."""
    cause: str
    count: int
    lines: tuple[int, ...]
    """The numbers of the first few rows."""

    @property
    def summary(self) -> str:
        """The cause and its rows, for a page that has the mapping beside it."""
        cause = self.cause.removesuffix(f" {ASK}")
        return f"{cause[:1].upper()}{cause[1:]} ({self.rows})."

    @property
    def rows(self) -> str:
        """Which rows, or how many."""
        listed = ", ".join(map(str, self.lines))
        if self.count > len(self.lines):
            return f"{self.count:,} rows, from row {self.lines[0]}"
        return f"row{'s' * (self.count > 1)} {listed}"

    def __str__(self) -> str:
        where = f'"{self.column}": ' if self.column else ""
        return f"{where}{self.cause} ({self.rows})."


def lending_rows(table: Table) -> list[int]:
    """The positions of a REDCap export's rows that are not there to be scored."""
    return [row for row, why in table.faults.items() if why in _LENDING]


def by_field(problems: pd.DataFrame, mapped: Mapped) -> pd.DataFrame:
    """The problems, less the rows that only lend their values, each under its own field."""
    table, rows = mapped.table, problems["row"].to_numpy()
    lending = [row for row in rows[table.faulty[rows]].tolist() if table.faults[row] in _LENDING]
    found = problems[~problems["row"].isin(lending)].astype({"field": "str", "cause": "str"})
    for name in mapped.match if (found["field"] == "").any() else ():
        # A problem that is found later than parsing names its field in the text.
        named = found["cause"].str.startswith(f"{name}: ")
        found["field"] = found["field"].mask(named, name)
        found["cause"] = found["cause"].str.removeprefix(f"{name}: ")
    return found


def group_problems(problems: pd.DataFrame, mapped: Mapped, most: int = 50) -> list[Problem]:
    """The commonest causes among what `by_field` gives. Those that differ in a cell are one.

    A column `count` may say how many rows each problem stands for.
    """
    codes, causes = problems["cause"].factorize()
    kinds = pd.Series(causes, dtype="str").str.replace(_CELL, r"\1\3", regex=True).factorize()[0]
    names, fields = problems["field"].factorize()
    keys = pd.Series(kinds[codes] * len(fields) + names)
    rows, read, found = problems["row"].to_numpy(), mapped.read, []
    counts = pd.Series(np.asarray(problems.get("count", 1)), keys.index).groupby(keys, sort=False)
    for key, count in counts.sum().sort_values(ascending=False, kind="stable").head(most).items():
        among = (keys == key).to_numpy()
        name = fields[names[among][0]]
        texts = pd.Series(causes[pd.unique(codes[among][:10_000])[: _EXAMPLES + 1]], dtype="str")
        cause = texts[0]
        if len(texts) > 1:
            cells = ", ".join(f'"{cell}"' for cell in texts.str.extract(_CELL)[1][:_EXAMPLES])
            rest = texts.str.replace(_CELL, r"\1each\3", regex=True)[0]
            cause = f"{cells}{' and more' * (len(texts) > _EXAMPLES)}: {rest}"
        lines = tuple(mapped.table.lines[rows[among][:_EXAMPLES]].tolist())
        found.append(Problem(name, ", ".join(read.get(name, ())), cause, int(count), lines))
    return found


class Questions:
    """What must be answered about whole columns, gathered from one run of rows after another."""

    def __init__(self, mapped: Mapped) -> None:
        self._mapped = mapped
        self._asked: list[pd.DataFrame] = []

    def add(self, problems: pd.DataFrame, start: int = 0) -> None:
        """Take in the problems of the rows from this position on."""
        asked = problems[problems["cause"].str.endswith(ASK)]
        if len(asked):
            asked = by_field(asked.assign(row=asked["row"] + start), self._mapped)
            # Only a question's first rows are shown, and the very first carries the count.
            same = asked.groupby(["field", "cause"], sort=False)["row"]
            turn = same.cumcount()
            counted = asked.assign(count=same.transform("size") * (turn == 0))
            self._asked.append(counted[turn < _EXAMPLES])

    def sentences(self) -> list[str]:
        """One on each column that is waiting for an answer, for a command to print."""
        found = group_problems(pd.concat(self._asked), self._mapped) if self._asked else []
        how = "Make a mapping under Your patients in the dashboard, and give its file to --map."
        return [*map(str, found), how] if found else []
