"""Which rows of a table are one patient, judged from their IDs and from their being identical."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from prognostica.data.columns import words

_MOST_VISITS = 20
_NAMES_A_PATIENT = re.compile(r"patient|subject|participant|\b(pt|pat|pid|mrn|nhs)\b|number")
# Fewer sets of identical rows than this could agree in their outcomes or their sizes by chance.
_TELLING_SETS = 10
# A larger set of equal rows is a common kind of patient, which every fold should have.
_LARGEST_SET, _LARGEST_SHARE = 50, 0.05


@dataclass(frozen=True)
class Patients:
    """Codes that are equal for rows that belong together."""

    patient: np.ndarray
    group: np.ndarray
    """Rows that must share a fold: a patient's, and those that could be."""
    copies: int = 0
    """How many apparent patients proved to be copies of another."""
    twins: int = 0
    """How many more match another in an unusual way, but may be different people."""

    @property
    def notes(self) -> list[str]:
        """What was found, for the reader."""
        found = {
            "That is too many for chance, so each counts as the patient whom it repeats, whatever "
            "its ID.": self.copies,
            "Check for patients entered twice. Each counts as a different patient, but shares its "
            "match's fold in cross-validation.": self.twins,
        }
        return [
            f"{count:,} {'row is' if count == 1 else 'rows are'} identical to another. {then}"
            for then, count in found.items()
            if count
        ]


def patient_ids(ids: pd.Series, header: str, outcome: np.ndarray) -> tuple[pd.Series, list[str]]:
    """The IDs, blank where they name no patient, and a note if any does not.

    A centre or a study has many rows, whose outcomes differ as freely as the whole table's do.
    """
    given = (ids != "").to_numpy()
    if not given.any():
        return ids, []
    sizes = ids[given].value_counts()
    known = pd.Series(outcome[given], ids.index[given])
    overall, within = known.var(), known.groupby(ids[given]).transform("var").mean()
    if _NAMES_A_PATIENT.search(words(header)) or not overall > 0:
        most = max(len(sizes), _MOST_VISITS)
    else:
        most = int(np.clip(len(sizes), 4, _MOST_VISITS))
    if ids[given].map(sizes).median() > most and not within < overall / 2:
        return ids.str[:0], [
            f'"{header}" was not used as a patient ID: so many rows share each value that it '
            "must name a study, a centre or the like."
        ]
    stand_ins = ids.isin(sizes.index[sizes > _MOST_VISITS * sizes.median()])
    # One patient may have many visits, but then mostly with one outcome.
    stand_ins &= pd.Series(outcome, ids.index).groupby(ids).transform("var") > overall / 2
    if not stand_ins.any():
        return ids, []
    return ids.mask(stand_ins, ""), [
        f'{stand_ins.sum():,} rows were taken to have no ID: their value of "{header}" is too '
        "common to be one patient's."
    ]


def case_codes(ids: pd.Series) -> np.ndarray:
    """A number for each case. A row with no ID stands alone."""
    return _codes(ids.factorize()[0], (ids != "").to_numpy())


def find_patients(patient: np.ndarray, values: pd.DataFrame, outcome: np.ndarray) -> Patients:
    """Allow for rows that are identical in `values` although their `patient` codes differ.

    Equal rows are natural where the values are few and coarse, so they are merged only when the
    table as a whole shows copying. Sharing a fold costs little, and needs no such proof.
    """
    if values.empty:
        return Patients(patient, patient)
    pattern, chance = np.zeros(len(values), dtype=int), np.ones(len(values))
    for _, column in values.items():
        codes = column.factorize(use_na_sentinel=False)[0]
        pattern = pd.factorize(pattern * len(values) + codes)[0]
        chance *= np.bincount(codes)[codes] / len(values)
    rows = pd.DataFrame({"patient": patient, "pattern": pattern, "outcome": outcome})
    entry = rows.groupby(list(rows), sort=False).ngroup().to_numpy()
    first = ~rows.duplicated().to_numpy()
    matches = np.bincount(pattern[first])[pattern]
    if matches.max() == 1:
        return Patients(patient, patient)
    expected = chance * first.sum()
    unusual = (matches > 1) & (expected < (matches - 1) / 2)
    merged = linked(patient, _originals(rows[first], unusual[first])[entry])
    copies = len(pd.unique(patient)) - len(pd.unique(merged))

    small = matches <= min(_LARGEST_SET, _LARGEST_SHARE * first.sum())
    # Folds go by the values alone: dividing equal rows by their outcome would bias every model.
    for shared in (small | unusual, unusual, np.zeros(len(rows), dtype=bool)):
        group = linked(merged, _codes(pattern, shared))
        # Patients with several rows can chain common patterns into a group too large for a fold.
        if np.bincount(group).max() <= max(len(rows) / 10, int(np.bincount(merged).max())):
            break
    striking = rows.assign(patient=merged)[shared & (expected < 1 / len(rows))].drop_duplicates()
    return Patients(merged, group, copies, int(striking.duplicated(["pattern", "outcome"]).sum()))


def linked(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """Groups of rows joined, directly or through others, by either code. In order of appearance."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    size = len(one)
    if not size:
        return one
    one, other = pd.factorize(one)[0], pd.factorize(other)[0]
    links = coo_array((np.ones(size), (one, size + other)), shape=(2 * size, 2 * size))
    return pd.factorize(connected_components(links, directed=False)[1][one])[0]


def _originals(rows: pd.DataFrame, unusual: np.ndarray) -> np.ndarray:
    """A code for each row, which its copies share."""
    same = rows.groupby(["pattern", "outcome"])
    code, sizes = same.ngroup().to_numpy(), same.size().to_numpy()
    times = np.gcd.reduce(sizes)
    if times > 1 and (sizes == times).sum() >= max(_TELLING_SETS, len(sizes) / 3):
        # The whole table was repeated. A larger set is several patients who happen to be alike.
        return code * len(rows) + same.cumcount().to_numpy() // times
    # Strangers who look alike seldom all have the rarer outcome, and copies always do.
    rarer = rows["outcome"] == (rows["outcome"].mean() <= 0.5)
    agreed = rarer[unusual].groupby(rows["pattern"][unusual]).mean()
    agreed = agreed[agreed > 0] == 1
    return _codes(code, unusual & (agreed.sum() >= max(_TELLING_SETS, 0.9 * len(agreed))))


def _codes(codes: np.ndarray, shared: np.ndarray) -> np.ndarray:
    """The codes, with one of its own for each row whose code is not to be `shared`."""
    return np.where(shared, codes, len(codes) + np.arange(len(codes)))
