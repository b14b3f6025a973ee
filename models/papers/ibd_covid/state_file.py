"""Reading a user's table of cases by US state."""

from dataclasses import dataclass

import pandas as pd

from prognostica.data.columns import match_columns, words
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.parsing import parse_table
from prognostica.data.tables import read_table

MIN_STATES = 10
_POSTAL = (
    "AL Alabama, AK Alaska, AZ Arizona, AR Arkansas, CA California, CO Colorado, "
    "CT Connecticut, DE Delaware, FL Florida, GA Georgia, HI Hawaii, ID Idaho, IL Illinois, "
    "IN Indiana, IA Iowa, KS Kansas, KY Kentucky, LA Louisiana, ME Maine, MD Maryland, "
    "MA Massachusetts, MI Michigan, MN Minnesota, MS Mississippi, MO Missouri, MT Montana, "
    "NE Nebraska, NV Nevada, NH New Hampshire, NJ New Jersey, NM New Mexico, NY New York, "
    "NC North Carolina, ND North Dakota, OH Ohio, OK Oklahoma, OR Oregon, PA Pennsylvania, "
    "RI Rhode Island, SC South Carolina, SD South Dakota, TN Tennessee, TX Texas, UT Utah, "
    "VT Vermont, VA Virginia, WA Washington, WV West Virginia, WI Wisconsin, WY Wyoming"
)
STATES = {entry[:2]: entry[3:] for entry in _POSTAL.split(", ")}
_SPELLINGS = {words(text): name for code, name in STATES.items() for text in (code, name)}
_UNRANKED = {
    *("district of columbia", "dc", "d c", "washington dc", "washington d c", "puerto rico", "pr"),
    *("guam", "gu", "virgin islands", "us virgin islands", "vi", "american samoa", "as"),
    *("northern mariana islands", "mp", "united states", "us", "usa", "total", "grand total"),
    *("unknown", "other"),
}
_STATE = Field("state", "State", Kind.TEXT, aliases=("US state", "state name", "state code"))
_CASES = Field(
    "cases",
    "Cases",
    Kind.INTEGER,
    minimum=0,
    maximum=50_000_000,
    aliases=("count", "n", "patients", "number of cases", "IBD cases", "total cases"),
    wrong_units=("per", "rate", "%"),
)


@dataclass(frozen=True)
class StateCounts:
    """Cases by state name, and the rows that were set aside as no state's."""

    cases: pd.Series
    set_aside: tuple[str, ...]


def template() -> pd.DataFrame:
    """Every state, with its count left blank."""
    return pd.DataFrame({_STATE.name: list(STATES.values()), _CASES.name: ""})


def read_counts(content: bytes, filename: str) -> StateCounts:
    """A count for each state named in full or by postal code. A blank is unknown, never zero."""
    fields = (_STATE, _CASES)
    table = read_table(content, filename, fields)
    match = match_columns(list(table.cells.columns), fields)
    for field in fields:
        if field.name not in match:
            raise InputError(f"No column is named {field.name}. Start from the blank table.")
    # Read as written, since North Dakota's code also means "not done".
    written = table.cells[match[_STATE.name]].str.strip()
    parsed = parse_table(table, [_CASES], match)
    causes = dict(zip(parsed.problems["row"], parsed.problems["cause"], strict=True))
    cases: dict[str, float] = {}
    set_aside = []
    for row, text in enumerate(written):
        where, state = f"Row {table.lines[row]}", _SPELLINGS.get(words(text))
        if words(text) in _UNRANKED:
            set_aside.append(text)
        elif state is None:
            raise InputError(f'{where}: "{text[:40]}" is not the name or postal code of a state.')
        elif state in cases:
            raise InputError(f"{where}: {state} appears twice. Give each state one row.")
        elif row in causes:
            raise InputError(f"{where}: {causes[row]}.")
        else:
            cases[state] = parsed.values[_CASES.name].iloc[row]
    known = pd.Series(cases, dtype=float).dropna().sort_index()
    if len(known) < MIN_STATES:
        raise InputError(f"Counts are needed for {MIN_STATES} states or more; found {len(known)}.")
    if not known.any():
        raise InputError("Every count is zero, so the states cannot be ranked.")
    return StateCounts(known, tuple(dict.fromkeys(set_aside)))
