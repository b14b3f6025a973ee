"""Ages and lengths of time from columns of dates."""

from collections.abc import Mapping, Sequence

import pandas as pd

from prognostica.data.codings import ASK
from prognostica.data.columns import DAYS_IN, Codings, match_columns, time_unit
from prognostica.data.errors import InputError
from prognostica.data.fields import Field, Kind
from prognostica.data.mapping import Source
from prognostica.data.values import UNKNOWN

_EVENTS = {
    "birth": ("birth", "dob", "born"),
    "visit": ("visit", "assessment", "examination", "exam", "clinic", "infection"),
    "onset": ("onset", "disease onset", "symptom onset"),
    "death": ("death", "dod"),
    "last contact": ("last contact", "last follow up", "last seen", "last known alive"),
}
_USUAL_SPANS = {
    "age": ("birth", "visit"),
    "age_at_onset": ("birth", "onset"),
    "years_since_onset": ("onset", "visit"),
    "follow_up_years": ("onset", "death", "last contact"),
}
_TIME_OF_DAY = r"[ t]+[0-9]{1,2}:[0-9]{2}.*$"
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_YEAR_LAST = r"[0-9]{1,2} [0-9]{1,2} [0-9]{4}"
_FORMATS = {"dmy": "%d %m %Y", "mdy": "%m %d %Y"}
_WHICH_ORDER = f"the dates could have the day or the month first: say which {ASK}"


def is_duration(field: Field) -> bool:
    """Whether two dates can give this field."""
    return bool(time_unit(field.unit)) and not field.choices


def usual_span(headers: Sequence[str], field: Field, codings: Codings) -> Source | None:
    """The dates that give this field, if their headers leave no doubt."""
    if field.name not in _USUAL_SPANS or not is_duration(field):
        return None
    found = []
    for event in _USUAL_SPANS[field.name]:
        forms = ("date of {}", "{} date", "date {}", "{} dt")
        names = [form.format(word) for word in _EVENTS[event] for form in forms]
        names += [word for word in _EVENTS[event] if word in ("dob", "dod")]
        column = Field(names[0], names[0], Kind.TEXT, aliases=tuple(names))
        try:
            found.append(match_columns(headers, [column], codings)[column.name])
        except KeyError, InputError:
            return None
    return Source(start=found[0], end=tuple(found[1:]))


def shown_order(columns: Sequence[pd.Series]) -> str:
    """ "dmy" or "mdy" if the dates can only be that, or "" if they could be either or are mixed."""
    parts = _parts(pd.concat([column.drop_duplicates() for column in columns], ignore_index=True))
    parts = parts[parts.str.fullmatch(_YEAR_LAST)]
    day_first, month_first = (_parse(parts, form).notna() for form in _FORMATS.values())
    only = {"dmy": (day_first & ~month_first).any(), "mdy": (month_first & ~day_first).any()}
    return next(order for order in only if only[order]) if sum(only.values()) == 1 else ""


def time_between(
    cells: Mapping[str, pd.Series], source: Source, field: Field, order: str
) -> tuple[pd.Series, set[str]]:
    """Each row's length of time as text, or else its problem, and which texts are problems."""
    start, causes = _dates(cells[source.start], order)
    end, end_causes = _dates(cells[source.end[0]], order)
    for header in source.end[1:]:
        other, more = _dates(cells[header], order)
        blank = end.isna() & (end_causes == "")
        end, end_causes = end.mask(blank, other), end_causes.mask(blank, more)
    causes = causes.mask(causes == "", end_causes)
    causes = causes.mask(end < start, "the dates are the wrong way round")
    unit = time_unit(field.unit)
    length = (end - start).dt.days / DAYS_IN[unit]
    if unit == "years":
        # By the calendar, so that five years are complete on the fifth anniversary.
        early = end.dt.month * 32 + end.dt.day < start.dt.month * 32 + start.dt.day
        years = end.dt.year - start.dt.year - early
        is_age = field.name.split("_")[0] == "age"
        length = years if is_age else length.clip(years, years + 0.999)
    codes, distinct = (length // 1 if field.kind is Kind.INTEGER else length.round(4)).factorize()
    texts = pd.array([*(f"{value:.10g}" for value in distinct), ""], dtype="str").take(codes)
    return pd.Series(texts).mask(causes != "", causes), set(causes.unique()) - {""}


def has_date(cells: pd.Series) -> tuple[pd.Series, set[str]]:
    """Yes for a date and no for a blank, as `time_between` gives its results."""
    dates, causes = _dates(cells, "")
    dated = dates.notna() | (causes == _WHICH_ORDER)
    causes = causes.mask(dated, "")
    return causes.mask(dated, "yes").mask(cells.str.strip() == "", "no"), set(causes.unique()) - {
        ""
    }


def _dates(cells: pd.Series, order: str) -> tuple[pd.Series, pd.Series]:
    """Each cell's date, and the cause of its problem or ""."""
    codes, distinct = cells.factorize()
    texts = pd.Series(distinct, dtype="str")
    parts = _parts(texts)
    dates = _parse(parts.where(parts.str.match("[0-9]{4} ")), "%Y %m %d")
    for number, month in enumerate(_MONTHS, 1):
        for pattern in (rf"^([0-9]{{1,2}}) ?{month}[a-z]* ?", rf"^{month}[a-z]* ([0-9]{{1,2}}) "):
            if (named := parts.str.match(pattern + "[0-9]{4}$")).any():
                spelt = parts[named].str.replace(pattern, rf"\1 {number} ", regex=True)
                dates = dates.fillna(_parse(spelt, _FORMATS["dmy"]))
    year_last = parts.where(parts.str.fullmatch(_YEAR_LAST))
    readings = {name: _parse(year_last, form) for name, form in _FORMATS.items()}
    either = readings["dmy"].notna() | readings["mdy"].notna()
    dates = dates.fillna(readings[order]) if order else dates
    causes = '"' + texts.str.strip().str[:40] + '" is not a date with a year of four digits'
    wrong_order = '"' + texts.str.strip() + '" has its day and month in the other order'
    causes = causes.mask(either, wrong_order if order else _WHICH_ORDER)
    causes = causes.mask(dates.notna() | parts.isin(UNKNOWN), "")
    return dates.take(codes).reset_index(drop=True), causes.take(codes).reset_index(drop=True)


def _parts(texts: pd.Series) -> pd.Series:
    dated = texts.str.strip().str.lower().str.replace(_TIME_OF_DAY, "", regex=True)
    return dated.str.replace(r"[-/.,# ]+", " ", regex=True).str.strip()


def _parse(parts: pd.Series, form: str) -> pd.Series:
    return pd.to_datetime(parts, format=form, errors="coerce").astype("datetime64[s]")
