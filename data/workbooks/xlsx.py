"""Reading .xlsx as a stream.

The fast libraries allocate every cell out to the farthest, and tell nothing of formats, formulas
or hidden rows. The thorough ones take several times as long as this.
"""

import io
import posixpath
import re
import zipfile
from collections.abc import Iterator
from functools import cached_property, lru_cache
from xml.parsers import expat

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from prognostica.data.cells import TEXT
from prognostica.data.errors import InputError
from prognostica.data.limits import Limits
from prognostica.data.sheets import Block, Sheet, cell_name, scattered_block
from prognostica.data.workbooks.cells import Format, Merged, fill_merged, number_format, number_text

Attributes = dict[str, str]

_CHUNK_BYTES = 1 << 20
_LONGEST_CELL = 1 << 22
_DEEPEST = 100
_MOST_ELEMENTS = 300_000
_MOST_MERGED = 2_000_000
_LAST_ROW = 1_048_576
# A cell's kind is the Format of its number, or one of these.
_SHARED, _WRITTEN, _BOOLEAN, _ISO_DATE, _ERROR = range(len(Format), len(Format) + 5)
_KINDS = {"s": _SHARED, "str": _WRITTEN, "inlineStr": _WRITTEN, "b": _BOOLEAN}
_KINDS |= {"d": _ISO_DATE, "e": _ERROR}
_DIGITS = "0123456789"
_ESCAPE = re.compile("_x(00[0-9A-Fa-f]{2}|FFF[EF])_")
_AGGREGATE = re.compile(
    r"(?:SUM|SUBTOTAL|AVERAGE|MEDIAN|MIN|MAX|COUNT|STDEV)[A-Z.]*\((?:\d+,)?"
    r"\$?([A-Z]+)\$?(\d+):\$?\1\$?(\d+)"
)


class Xlsx:
    """A workbook of Excel 2007 or later."""

    def __init__(self, content: bytes, limits: Limits) -> None:
        self.limits = limits
        self._archive = zipfile.ZipFile(io.BytesIO(content))
        # The archive gives no more of a member than its declared size.
        limits.check_unpacked(sum(member.file_size for member in self._archive.infolist()))
        self._members = {name.replace("\\", "/").lower(): name for name in self._archive.namelist()}
        self._links = {
            link["Id"]: (
                link["Type"].rpartition("/")[2],
                posixpath.normpath(posixpath.join("/xl", link["Target"])).lstrip("/"),
            )
            for _, link in self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        }
        self._parts: dict[str, str] = {}
        settings: Attributes = {}
        for tag, about in self._elements("xl/workbook.xml", "sheet", "workbookPr", "calcPr"):
            if tag != "sheet":
                settings |= about
            elif about.get("state", "visible") == "visible":
                kind, part = self._links[next(about[key] for key in about if key.endswith(":id"))]
                if kind == "worksheet":
                    self._parts[about["name"]] = part
        if len(set(self._parts.values())) < len(self._parts):
            raise ValueError("Two sheets share their cells.")
        self.names = list(self._parts)
        self.from_1904 = settings.get("date1904") in ("1", "true")
        self.uncalculated = settings.get("fullCalcOnLoad") in ("1", "true")

    def read(self, name: str, last_row: int | None = None) -> Sheet:
        """A sheet, or about so many rows of it with merged cells left as they are stored."""
        cells = _Cells(self, last_row or _LAST_ROW)

        def blocks() -> Iterator[Block]:
            for _ in self._parse(self._parts[name], cells):
                if cells.row > cells.last_row:
                    break
                yield cells.take(whole_rows=True)
            yield cells.take(whole_rows=False)

        sheet = Sheet.from_blocks(blocks(), self.limits)
        if (np.diff(sheet.lines) <= 0).any() or (last_row is None and cells.row > _LAST_ROW):
            raise ValueError("The rows are out of order.")
        sheet.typed, sheet.hidden, sheet.summaries = cells.typed, cells.hidden, cells.summaries
        if cells.first_uncalculated:
            sheet.notes = (
                f"Formulas that were never calculated have no value, first in cell "
                f"{cells.first_uncalculated}. Open the workbook in a spreadsheet and save it.",
            )
        if last_row is None:
            fill_merged(sheet, cells.merged, self.limits)
        return sheet

    @cached_property
    def formats(self) -> dict[str | None, int]:
        """The Format of each style that is no plain number."""
        codes, styles, section = {}, [], ""
        sections = ("numFmts", "cellStyleXfs", "cellXfs", "dxfs")
        for part in self._linked("styles"):
            for tag, about in self._elements(part, "numFmt", "xf", *sections):
                if tag in sections:
                    section = tag
                elif (section, tag) == ("numFmts", "numFmt"):
                    codes[about["numFmtId"]] = about.get("formatCode")
                elif (section, tag) == ("cellXfs", "xf"):
                    styles.append(about.get("numFmtId", "0"))
        kinds = {number: number_format(int(number), codes.get(number)) for number in set(styles)}
        return {str(at): kinds[number].value for at, number in enumerate(styles) if kinds[number]}

    @cached_property
    def strings(self) -> pa.Array:
        """The texts that cells share."""
        reader, parts, count = _Strings(), [pa.array([], TEXT)], 0
        for part in self._linked("sharedStrings"):
            for _ in self._parse(part, reader):
                parts.append(_unescaped(pa.array(reader.texts, TEXT)))
                if (count := count + len(reader.texts)) > self.limits.cells:
                    raise ValueError("There are more texts than cells.")
                reader.texts.clear()
        return pa.concat_arrays(parts)

    def _linked(self, kind: str) -> list[str]:
        parts = [part for one, part in self._links.values() if one == kind]
        return [part for part in parts[:1] if part.lower() in self._members]

    def _elements(self, part: str, *tags: str) -> list[tuple[str, Attributes]]:
        reader = _Elements(tags)
        for _ in self._parse(part, reader):
            if len(reader.found) > _MOST_ELEMENTS:
                raise ValueError("The part has too many elements.")
        return reader.found

    def _parse(self, part: str, reader: _Reader) -> Iterator[None]:
        """Feed a part to the reader, pausing after each chunk."""
        parser, fed = expat.ParserCreate(intern=None), 0
        parser.buffer_text = True
        parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
        parser.CharacterDataHandler = reader.characters
        parser.StartDoctypeDeclHandler = _refuse_doctype
        with self._archive.open(self._members[part.lower()]) as stream:
            # The first chunk is small, as the opening rows may be all that is wanted.
            while chunk := stream.read(_CHUNK_BYTES if fed else _CHUNK_BYTES // 16):
                parser.Parse(chunk)
                fed += len(chunk)
                pending = max(fed - parser.CurrentByteIndex, len(reader.text))
                if pending > _LONGEST_CELL or reader.depth > _DEEPEST:
                    raise ValueError("An element is too long or too deep.")
                yield
        parser.Parse(b"", True)
        yield


def _refuse_doctype(*_: object) -> None:
    raise ValueError("A workbook defines no entities.")


class _Reader:
    """Gathers the text of the elements that a subclass says to keep."""

    def __init__(self) -> None:
        self.depth, self.text, self.keeping, self.phonetic = 0, "", False, False

    def start(self, tag: str, about: Attributes) -> None:
        self.depth += 1

    def end(self, tag: str) -> None:
        self.depth -= 1

    def characters(self, text: str) -> None:
        if self.keeping:
            self.text += text


class _Elements(_Reader):
    def __init__(self, tags: tuple[str, ...]) -> None:
        super().__init__()
        self.tags = tags
        self.found: list[tuple[str, Attributes]] = []

    def start(self, tag: str, about: Attributes) -> None:
        self.depth += 1
        if (tag := tag.rpartition(":")[2]) in self.tags and len(about) < 50:
            self.found.append((tag, about))


class _Strings(_Reader):
    def __init__(self) -> None:
        super().__init__()
        self.texts: list[str] = []

    def start(self, tag: str, about: Attributes) -> None:
        self.depth += 1
        tag = tag.rpartition(":")[2]
        self.phonetic |= tag == "rPh"
        self.keeping = tag == "t" and not self.phonetic

    def end(self, tag: str) -> None:
        self.depth -= 1
        self.keeping = False
        if tag.rpartition(":")[2] == "si":
            self.texts.append(self.text)
            self.text, self.phonetic = "", False


class _Cells(_Reader):
    """A sheet's filled cells as they are stored, and what is said of its rows."""

    def __init__(self, book: Xlsx, last_row: int) -> None:
        super().__init__()
        self.book, self.formats, self.last_row = book, book.formats, last_row
        self.row, self.column, self.kind, self.size = 0, -1, 0, 0
        self.formula: str | None = None
        self.places: list[int] = []
        """Row, column and kind, in turn, of each of `texts`."""
        self.texts: list[str] = []
        self.row_start = 0
        self.typed: set[int] = set()
        self.hidden: list[int] = []
        self.summaries: list[int] = []
        self.merged: list[Merged] = []
        self.first_uncalculated = ""

    def start(self, tag: str, about: Attributes) -> None:
        self.depth += 1
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            name = about.get("r")
            self.column = _column(name.rstrip(_DIGITS)) if name else self.column + 1
            self.kind = _KINDS.get(about.get("t", "")) or self.formats.get(about.get("s"), 0)
            self.text, self.formula, self.phonetic = "", None, False
        elif tag in ("v", "t", "f"):
            self.keeping = not self.phonetic
        elif tag == "row":
            row = int(about.get("r", self.row + 1))
            if row <= self.row:
                raise ValueError("The rows are out of order.")
            self.row, self.column, self.row_start = row, -1, len(self.texts)
            if about.get("hidden") in ("1", "true"):
                self.hidden.append(row)
        elif tag == "rPh":
            self.phonetic = True
        elif tag == "mergeCell" and ":" in about["ref"]:
            (top, left), (bottom, right) = map(_place, about["ref"].split(":"))
            self.merged.append((top, bottom, left, right))

    def end(self, tag: str) -> None:
        self.depth -= 1
        self.keeping = False
        if ":" in tag:
            tag = tag.rpartition(":")[2]
        if tag == "c":
            if self.formula is not None:
                self._judge_formula(self.formula)
            if self.text and self.kind != _ERROR and self.row <= self.last_row:
                self.places += (self.row, self.column, self.kind)
                self.texts.append(self.text)
        elif tag == "f":
            self.formula, self.text = self.text, ""

    def _judge_formula(self, formula: str) -> None:
        # Programs that write formulas leave no result, or a 0 for the spreadsheet to replace.
        absent = not self.text and self.kind != _WRITTEN
        if absent or (self.text == "0" and self.book.uncalculated):
            self.text, self.kind = f"uncalculated formula ={formula}", _WRITTEN
            self.first_uncalculated = self.first_uncalculated or cell_name(self.row, self.column)
        found = _AGGREGATE.search(formula[:200])
        # A running total, or a number one above the last, ends its range beside a patient too.
        if found and _column(found[1]) == self.column and "+" not in formula:
            above = int(found[2]) < int(found[3]) < self.row
            if above and self.summaries[-1:] != [self.row]:
                self.summaries.append(self.row)

    def take(self, whole_rows: bool) -> Block:
        """The cells gathered since the last call, less those of a row that may go on."""
        count, limits = self.row_start if whole_rows else len(self.texts), self.book.limits
        limits.check_shape(0, len(self.texts) - self.row_start if whole_rows else 0)
        if len(self.merged) > _MOST_MERGED:
            raise InputError(f"it has more than {_MOST_MERGED:,} merged ranges. Save it as CSV.")
        rows, columns, kinds = np.array(self.places[: 3 * count], np.int64).reshape(-1, 3).T
        stored = pa.array(self.texts[:count], TEXT)
        del self.places[: 3 * count], self.texts[:count]
        self.row_start = 0
        self.typed.update(np.unique(columns[(kinds != _SHARED) & (kinds != _WRITTEN)]).tolist())
        order = np.argsort(kinds, kind="stable")
        parts = [self._shown(stored.filter(kinds == kind), int(kind)) for kind in np.unique(kinds)]
        return scattered_block(
            rows[order], columns[order], pa.concat_arrays([stored[:0], *parts]), limits
        )

    def _shown(self, stored: pa.Array, kind: int) -> pa.Array:
        if kind == _SHARED:
            strings, chosen = self.book.strings, np.asarray(stored.cast(pa.int64()))
            ends = np.frombuffer(strings.buffers()[1], np.int64)
            self.size += int((ends[chosen + 1] - ends[chosen]).sum())
            self.book.limits.check_unpacked(self.size)
            return strings.take(chosen)
        if kind == _WRITTEN:
            return _unescaped(stored)
        if kind == _BOOLEAN:
            return pc.if_else(stored.cast(pa.bool_()), "TRUE", "FALSE").cast(TEXT)
        if kind == _ISO_DATE:
            return pc.replace_substring_regex(stored, r"T00:00:00(\.0+)?Z?$", "")
        coded, shown = stored.dictionary_encode(), Format(kind)
        texts = [number_text(one, shown, self.book.from_1904) for one in coded.dictionary.tolist()]
        return pa.array(texts, TEXT).take(coded.indices)


def _unescaped(texts: pa.Array) -> pa.Array:
    """Excel writes a control character as _x000D_."""
    if not pc.any(pc.match_substring(texts, "_x")).as_py():
        return texts
    plain = [_ESCAPE.sub(lambda found: chr(int(found[1], 16)), one) for one in texts.tolist()]
    return pa.array(plain, TEXT)


def _place(name: str) -> tuple[int, int]:
    letters = name.rstrip(_DIGITS)
    return int(name[len(letters) :]), _column(letters)


@lru_cache(maxsize=20_000)
def _column(letters: str) -> int:
    if not re.fullmatch("[A-Z]{1,3}", letters):
        raise ValueError("A cell has no such column.")
    return sum((ord(one) - ord("@")) * 26**place for place, one in enumerate(letters[::-1])) - 1
