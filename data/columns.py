"""Matching a table's headers to declared fields."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import chain, dropwhile

from prognostica.data.codings import Coding
from prognostica.data.errors import InputError
from prognostica.data.fields import Field

_BRACKETED = re.compile(r"[(\[].*[)\]]", re.DOTALL)
_CHECKBOX = re.compile(
    r"(?P<question>.*?)\s*\(\s*choice\s*=\s*(?P<choice>.*)\)(?: \[\d+\])?",
    re.DOTALL | re.IGNORECASE,
)
_NOT_THE_PATIENTS_STATE = (
    *("allergy", "allergies", "allergic", "intolerance", "intolerances", "family", "planned"),
    *("stopped", "discontinued", "failed", "reason", "reasons", "cause", "causes"),
)
DAYS_IN = {"years": 365.25, "months": 365.25 / 12, "weeks": 7.0, "days": 1.0}
Codings = Mapping[str, Coding] | None
_TIME_UNITS = {
    "years": ("years", "year", "yrs", "yr", "y"),
    "months": ("months", "month", "mos", "mo"),
    "weeks": ("weeks", "week", "wks"),
    "days": ("days", "day"),
}


def words(text: str) -> str:
    """Text without its case, accents and punctuation. Signs that change the meaning are kept."""
    folded = re.sub(r"['’\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(re.findall(r"[^\W_]+|[<>≤≥+?%]", folded))


def match_columns(
    headers: Sequence[str], fields: Sequence[Field], codings: Codings = None
) -> dict[str, str]:
    """The header of each field that has one. A field's name beats its aliases, taken in order."""
    match: dict[str, str] = {}
    ranks: dict[str, tuple[int, ...]] = {}
    # In a table that has been scored, the user's own columns beat the results that follow them.
    added = list(dropwhile(lambda header: header != "risk_low", headers))
    titled = [((h in added, *rank), name, h) for rank, name, h in _titled(headers, fields, codings)]
    for rank, name, header in sorted(titled, key=lambda found: found[0]):
        if ranks.get(name) == rank:
            raise InputError(
                f'The columns "{match[name]}" and "{header}" could both be {name}. '
                "Rename one, or name it in a mapping."
            )
        if name not in match and header not in match.values():
            match[name], ranks[name] = header, rank
    for field in fields:
        if field.name not in match and field.stand_in in match:
            match[field.name] = match.pop(field.stand_in)
    return match


def columns_read(
    headers: Sequence[str],
    fields: Sequence[Field],
    match: Mapping[str, str],
    codings: Codings = None,
) -> dict[str, list[str]]:
    """Each matched field's headers: its own, and if that is one drug's, the rest of its class."""
    read = {field.name: [match[field.name]] for field in fields if field.name in match}
    for field in fields:
        drugs = [
            replace(field, name=n[0], label=n[0], aliases=n, members=()) for n in field.members
        ]
        if field.name in read and _titled(read[field.name], drugs, codings):
            spare = [header for header in headers if header not in match.values()]
            read[field.name] += dict.fromkeys(
                header for _, _, header in _titled(spare, drugs, codings)
            )
    return read


def match_notes(
    headers: Sequence[str],
    fields: Sequence[Field],
    match: Mapping[str, str],
    codings: Codings = None,
) -> list[str]:
    """A sentence on the columns that were matched by anything but their field's name."""
    readings = [
        " or ".join(f'"{header}"' for header in found) + f" as {name}"
        for name, found in columns_read(headers, fields, match, codings).items()
        if _key(found[0]) != _key(name)
    ]
    return [f"Read {'; '.join(readings)}."] if readings else []


def header_score(cells: Sequence[str], fields: Sequence[Field]) -> int:
    """How well these cells would name the fields. A required one outweighs all the others."""
    vital = {name for f in fields if f.required for name in (f.name, f.stand_in)}
    named = {name for _, name, _ in _candidates(cells, fields)}
    return len(named) + len(fields) * bool(named & vital)


def unit_spellings(field: Field) -> tuple[str, ...]:
    """The ways of writing the field's own unit."""
    unit = words(field.unit)
    others = (*_TIME_UNITS.get(unit, ()), *map(words, field.same_units))
    return tuple(filter(None, (unit, unit.split(" ")[0], *others)))


def foreign_unit(header: str, field: Field) -> str:
    """A unit named by the header that puts its values on another scale than the field's."""
    if _key(header) in _spellings(field):
        return ""
    return _first_named(header, _foreign_units(field))


def names_own_unit(header: str, field: Field) -> bool:
    """Whether the header says that the column is in the field's unit."""
    return bool(_first_named(header, unit_spellings(field)))


def time_unit(text: str) -> str:
    """The name in `DAYS_IN` of the unit that this spells, or ""."""
    return next((unit for unit, ways in _TIME_UNITS.items() if words(text) in ways), "")


def checkbox(title: str) -> tuple[str, str] | None:
    """The question and the choice of a header such as "Medication (choice=Steroids)"."""
    title = unicodedata.normalize("NFKC", title)
    found = _CHECKBOX.fullmatch(title) if "choice" in title.lower() else None
    return (found["question"], found["choice"]) if found else None


def header_mark(header: str, field: Field) -> str:
    """The field's mark and a space, if the header gives it to every cell: "Variant (legacy)"."""
    bracketed = words("".join(_BRACKETED.findall(header))).removesuffix(" numbering")
    return f"{field.mark} " if field.mark and bracketed == field.mark else ""


def names_units(cells: Sequence[str], fields: Sequence[Field]) -> bool:
    """Whether a row holds units rather than a patient: it has no digit, and a unit is in it."""
    known = {words(unit) for f in fields for unit in (*unit_spellings(f), *_foreign_units(f))}
    # A lone letter could as well be an answer, as in "Y".
    known = {unit for unit in known if len(unit) > 1} | {"%"}
    if "" in cells and set(cells) <= {"", "-"}:
        return True
    return not re.search("[0-9]", "".join(cells)) and any(
        words(cell) in known or _BRACKETED.fullmatch(cell) for cell in cells
    )


def _first_named(header: str, phrases: Sequence[str]) -> str:
    named = f" {words(header)} "
    return next((phrase for phrase in phrases if f" {words(phrase)} " in named), "")


def _foreign_units(field: Field) -> list[str]:
    own = words(field.unit)
    others = [spellings for unit, spellings in _TIME_UNITS.items() if unit != own]
    times = [spelling for group in others for spelling in group] if own in _TIME_UNITS else []
    return [*field.wrong_units, *times]


def _titled(
    headers: Sequence[str], fields: Sequence[Field], codings: Codings
) -> list[tuple[tuple[int, int], str, str]]:
    """A column answers to its title as to its header, unless the title makes it another thing."""
    found = []
    for header in headers:
        title = codings[header].title if codings and header in codings else ""
        meant = [f for f in fields if not _first_named(title, f.other_meanings)]
        found += [] if checkbox(title) else _candidates([header], meant)
        by_title = _candidates([title], fields) if title else []
        named = {name for _, name, other in found if other == header}
        found += [(rank, name, header) for rank, name, _ in by_title if name not in named]
    return found


def _candidates(
    headers: Sequence[str], fields: Sequence[Field]
) -> list[tuple[tuple[int, int], str, str]]:
    found: list[tuple[tuple[int, int], str, str]] = []
    for header in headers:
        if box := checkbox(header):
            meant = [
                f
                for f in fields
                if f.is_yes_no
                and not _first_named(box[0], (*f.other_meanings, *_NOT_THE_PATIENTS_STATE))
            ]
            # A question of its own outranks one box of a list.
            found += [((2 + r[0], r[1]), n, header) for r, n, _ in _candidates([box[1]], meant)]
            continue
        whole = _key(header)
        # A repeated header is told apart as "age [2]", and must rank as "age" does.
        repeated = _key(re.sub(r" \[\d+\]$", "", header))
        bare = _key(_BRACKETED.sub("", unicodedata.normalize("NFKC", header)))
        for field in fields:
            spellings, with_units = _spellings(field), _spellings_with_units(field)
            options = (spellings.get(repeated), with_units.get(whole), spellings.get(bare))
            for looseness, rank in enumerate(options):
                if rank is not None:
                    if looseness == 2 and _first_named(header, field.other_meanings):
                        break
                    found.append(((min(looseness, 1), rank), field.name, header))
                    break
    return found


@lru_cache(maxsize=512)
def _spellings(field: Field) -> dict[str, int]:
    texts = (field.name, *field.aliases, field.label, *chain(*field.members))
    keys = [_key(text) for text in texts]
    return {key: keys.index(key) for key in keys if key}


@lru_cache(maxsize=512)
def _spellings_with_units(field: Field) -> dict[str, int]:
    units = [_key(unit) for unit in (*unit_spellings(field), *_foreign_units(field))]
    return {
        key + link + unit: rank
        for key, rank in _spellings(field).items()
        for unit in units
        for link in ("", "in")
    }


def _key(text: str) -> str:
    return re.sub(r"[ ?]", "", words(text[:200]))
