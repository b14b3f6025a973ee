"""A user's choices on how to read a table, and the small file that keeps them."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from prognostica.data.errors import InputError

VERSION = 1
MAX_BYTES = 2_000_000
DATE_ORDERS = {"dmy": "Day first", "mdy": "Month first"}


@dataclass(frozen=True)
class Source:
    """Where one field's values come from. With no column and no dates, they are unknown."""

    column: str = ""
    values: Mapping[str, str] = field(default_factory=dict)
    """What to read in place of a cell: a level's name, a number, or "" for unknown."""
    unit: str = ""
    """The unit that the column is in."""
    into: str = ""
    """The field's own unit, for a command that knows the field by its name alone."""
    decimal_mark: str = ""
    start: str = ""
    """For a length of time: the column of the date at which it starts."""
    end: tuple[str, ...] = ()
    """The columns of the date at which it ends. The first that is filled counts."""
    has_date: str = ""
    """For yes or no: a column in which a date means yes and a blank no, as a date of death does."""

    @property
    def headers(self) -> list[str]:
        """The columns that are read."""
        return [header for header in (self.column, self.start, *self.end, self.has_date) if header]


@dataclass(frozen=True)
class Variable:
    """A data dictionary's entry for one column."""

    title: str = ""
    form: str = ""
    labels: Mapping[str, str] = field(default_factory=dict)
    """What each code means."""


Dictionary = Mapping[str, Variable]


@dataclass(frozen=True)
class TableMapping:
    """All that was chosen. Whatever it leaves out is recognised as it would be without it."""

    fields: Mapping[str, Source] = field(default_factory=dict)
    sheet: str = ""
    header_row: int = 0
    date_order: str = ""
    event: str = ""
    """The one REDCap event to read."""
    conventions: Mapping[str, str] = field(default_factory=dict)
    dictionary: Dictionary = field(default_factory=dict)

    def with_source(self, name: str, source: Source) -> TableMapping:
        """The same, but for this field. A column that another field held passes to it."""
        others = {
            other: Source() if source.column and held.column == source.column else held
            for other, held in self.fields.items()
        }
        return replace(self, fields=others | {name: source})

    def to_json(self) -> str:
        """The text of its file."""
        data = {"format": "prognostica-mapping", "version": VERSION} | _set_parts(self)
        for name in {"fields", "dictionary"} & set(data):
            data[name] = {key: _set_parts(part) for key, part in getattr(self, name).items()}
        return json.dumps(data, indent=1, ensure_ascii=False) + "\n"


def read_mapping(content: bytes | Mapping[str, Any]) -> TableMapping:
    """A mapping from its file, or from the same as a dict, which needs no version."""
    try:
        data = json.loads(content) if isinstance(content, bytes) else {"version": 1, **content}
    except (ValueError, RecursionError) as error:
        raise InputError(f"The mapping is not valid JSON ({error}).") from error
    if (
        not isinstance(data, dict)
        or data.pop("format", "prognostica-mapping") != "prognostica-mapping"
        or type(version := data.pop("version", None)) is not int
    ):
        raise InputError('This is not a Prognostica mapping, which begins with {"version": 1.')
    if version > VERSION:
        raise InputError("This mapping is from a later release of Prognostica. Upgrade to open it.")
    for name, kind in (("fields", Source()), ("dictionary", Variable())):
        parts = data.get(name, {})
        _require(isinstance(parts, dict), f'"{name}" must be an object')
        data[name] = {key: _checked(kind, part, f'"{key}"') for key, part in parts.items()}
    nested = {name: data.pop(name) for name in ("fields", "dictionary")}
    mapping: TableMapping = replace(_checked(TableMapping(), data, "it"), **nested)
    _require(mapping.date_order in ("", *DATE_ORDERS), '"date_order" must be "dmy" or "mdy"')
    for name, source in mapping.fields.items():
        _require(source.decimal_mark in ("", ".", ","), '"decimal_mark" must be "." or ","')
        _require(bool(source.start) == bool(source.end), f'"{name}" needs both "start" and "end"')
        ways = [way for way in (source.column, source.start, source.has_date) if way]
        _require(len(ways) < 2, f'"{name}" takes only one of "column", "start" and "has_date"')
        _require(
            bool(source.column) or not (source.values or source.unit or source.decimal_mark),
            f'"{name}" needs a "column"',
        )
    return mapping


def _set_parts(value: Any) -> dict[str, Any]:
    return {name: part for name, part in asdict(value).items() if part}


def _checked(blank: Any, data: object, where: str) -> Any:
    """`blank` with these parts, each of the type that it has there."""
    if not isinstance(data, dict):
        raise InputError(f"Cannot use the mapping: {where} must be an object.")
    parts = {}
    for name, part in data.items():
        _require(
            name in vars(blank),
            f'{where} has "{name}", which is not one of {", ".join(vars(blank))}',
        )
        usual = getattr(blank, name)
        if isinstance(usual, tuple) and isinstance(part, list | str):
            part = (part,) if isinstance(part, str) else tuple(part)
        inner = (
            [*part, *part.values()]
            if isinstance(part, dict)
            else part
            if isinstance(part, tuple)
            else ()
        )
        form = {dict: "an object of texts", tuple: "a list of texts", int: "a whole number"}
        sound = type(part) is type(usual) and all(isinstance(text, str) for text in inner)
        _require(sound, f'"{name}" must be {form.get(type(usual), "text")}')
        parts[name] = part
    return replace(blank, **parts)


def _require(holds: bool, rule: str) -> None:
    if not holds:
        raise InputError(f"Cannot use the mapping: {rule}.")
