"""cDNA names, such as c.6506G>A, c.3637del and c.670+5G>A. Patterns match lower-case text."""

import re
from typing import NamedTuple

from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.consequence import base_change, sequence_change
from prognostica.models.variants.names.structural import between, kind_of
from prognostica.models.variants.names.variant import Effect, Unreadable, Variant

LARGE_ABOVE = 50
"""The usual limit, in bases, between small and large structural changes."""
SPLICE_WITHIN = 20

_POINT = r"(?:[-+*]?[0-9]{1,9}(?: ?[+-] ?(?:[0-9]{1,9}|\?))?|\?)"
_LIMIT = rf"(?:{_POINT}|\({_POINT}_{_POINT}\))"
_AMOUNT = r"[acgt]+|[0-9]{1,9}(?: ?bp)?"
_LONG = r"[0-9.]{1,9} ?[km]b|[a-z0-9]{0,5}alu[a-z0-9]{0,5}|line-?1?|l1|sva|y[abc][0-9]|> ?50 ?bp"
PATTERN = (
    rf"(?:c ?\.? ?[\[(]?)?(?P<start>{_LIMIT})(?: ?_ ?(?P<end>{_LIMIT}))? ?"
    r"(?:(?P<old>[acgt]+) ?> ?(?P<new>[acgt]+)|(?P<same>[acgt]?=)|(?=del|dup|inv|ins)"
    rf"(?:(?P<edit>del|dup|inv)(?: ?(?P<stated>{_AMOUNT}))?)?"
    rf"(?: ?(?P<ins>ins)(?: ?(?:(?P<long>{_LONG})|(?P<added>{_AMOUNT})"
    r"|(?:\(|n\[)(?P<count>[0-9]{1,9})[\])]))?)?)"
)
ANNOVAR_PATTERN = r"c\.([acgt])([0-9]{1,9})([acgt])"
_PARTS = re.compile(r"(\*?)([-+]?[0-9]+)([+-][0-9]+)?")
_COMPLEMENT = str.maketrans("ACGT", "TGCA")


class _Point(NamedTuple):
    base: int
    """Counted on through the stop codon, so that c.*1 follows its last base."""
    offset: int


def substitution(gene: Gene, base: int, old: str, new: str) -> Variant:
    """A point change in the coding sequence, checked against the reference."""
    _check_bases(gene, base, base, old)
    cdna = f"c.{base}{old}>{new}"
    if old == new:
        raise Unreadable(f"{cdna} names no change")
    return base_change(gene, base, new, cdna)


def read_dna(gene: Gene, found: re.Match[str]) -> Variant:
    """The variant that a match of PATTERN names."""
    cdna = _tidy(found)
    if found["same"] or (found["old"] and found["old"] == found["new"]):
        raise Unreadable(f"{cdna} names no change")
    limits = [text.replace(" ", "") for text in (found["start"], found["end"]) if text]
    if any(mark in limit for limit in limits for mark in "?("):
        return _uncertain(gene, found, limits, cdna)
    start, end = _ends(gene, limits, cdna)
    if found["old"] and not found["end"] and len(found["old"]) == len(found["new"]) == 1:
        if not start.offset and 1 <= start.base <= len(gene.reference.coding):
            return substitution(gene, start.base, found["old"].upper(), found["new"].upper())
    elif _is_large(gene, found, start, end):
        return _large(gene, found, limits, cdna)
    if end.base < 1:
        return Variant(gene, Effect.UPSTREAM, cdna=cdna)
    if start.base > len(gene.reference.coding):
        return Variant(gene, Effect.DOWNSTREAM, cdna=cdna)
    if start.offset or end.offset:
        return _intronic(gene, start, end, cdna)
    return _coding(gene, found, start.base, end.base, cdna)


def intron_number_to_cdna(gene: Gene, found: re.Match[str]) -> str:
    """The cDNA base beside an intron's end: "ivs5+" as "c.670+"."""
    ends, intron, side = gene.reference.exon_ends, int(found[1]), found[2]
    if not 1 <= intron < len(ends):
        raise Unreadable(
            f"{gene.symbol} has no intron {intron}: its introns are 1 to {len(ends) - 1}"
        )
    return f"c.{ends[intron - 1] + (side == '-')}{side}"


def _tidy(found: re.Match[str]) -> str:
    name = "_".join(filter(None, (found["start"], found["end"])))
    if found["old"]:
        name += f"{found['old']}>{found['new']}".upper()
    name += (found["same"] or "").upper() + (found["edit"] or "") + _upper(found["stated"])
    name += (found["ins"] or "") + _upper(found["added"] or found["count"]) + (found["long"] or "")
    return f"c.{name.replace(' ', '')}"


def _upper(amount: str | None) -> str:
    return (amount or "").upper().removesuffix("BP")


def _uncertain(gene: Gene, found: re.Match[str], limits: list[str], cdna: str) -> Variant:
    if found["old"]:
        raise Unreadable(f"{cdna} does not say which base changed")
    if found["edit"] == "inv":
        ends = gene.reference.exon_ends
        anchors = {int(base) for base in re.findall(r"([0-9]+)[+-]", "_".join(limits))}
        for intron in gene.inversions:
            if anchors == {ends[intron - 1], ends[intron - 1] + 1}:
                return Variant(gene, Effect.INVERSION, cdna=cdna, inversion=intron)
    if not any(mark in limit for limit in limits for mark in "?+-*"):
        raise Unreadable(f"{cdna} does not say which bases changed")
    return _large(gene, found, limits, cdna)


def _large(gene: Gene, found: re.Match[str], limits: list[str], cdna: str) -> Variant:
    edit = "del" if found["old"] else found["edit"]
    inserts = bool(found["ins"] or found["new"])
    inserted = _size(found["added"] or found["count"] or found["new"]) or (None if inserts else 0)
    if len(limits) == 1 and limits[0].isdigit() and (size := _size(found["stated"])):
        limits = [limits[0], str(int(limits[0]) + size - 1)]
    structural = between(gene, kind_of(edit, inserts=inserts), limits, inserted)
    return Variant(gene, Effect.LARGE, cdna=cdna, structural=structural)


def _ends(gene: Gene, limits: list[str], cdna: str) -> tuple[_Point, _Point]:
    if limits[0].startswith("+"):
        raise Unreadable(f"{cdna} does not say which base it counts from")
    start, end = _point(gene, limits[0]), _point(gene, limits[-1])
    if start.offset and not end.offset and abs(end.base) < start.base:
        # Shorthand, as in c.6115+3_6del.
        end = _Point(start.base, abs(end.base) if start.offset > 0 else -abs(end.base))
    if end.base < start.base and not (start.offset or start.base < 0):
        raise Unreadable(f"the range in {cdna} runs backwards")
    return min(start, end), max(start, end)


def _point(gene: Gene, text: str) -> _Point:
    length = len(gene.reference.coding)
    parts = _PARTS.fullmatch(text)
    if parts is None or (parts[1] and not parts[2].isdigit()):
        raise Unreadable(f"c.{text} is not a position")
    base, offset = int(parts[2]), int(parts[3] or 0)
    if base == 0 or (parts[3] and not offset):
        raise Unreadable(f"c.{text} is not a position: cDNA numbering has no 0")
    if base > 0 and not parts[1]:
        _check_range(gene, base)
    return _Point(base + length * bool(parts[1]), offset)


def _is_large(gene: Gene, found: re.Match[str], start: _Point, end: _Point) -> bool:
    exon = gene.reference.exon
    sizes = [sum(end) - sum(start) + 1, _size(found["added"] or found["count"])]
    is_insertion = not (found["edit"] or found["old"])
    spans_intron = exon(start.base) != exon(end.base) and not is_insertion
    return bool(found["long"]) or spans_intron or max(*sizes, _size(found["stated"])) > LARGE_ABOVE


def _size(amount: str | None) -> int:
    text = _upper(amount).strip()
    return int(text) if text.isdigit() else len(text)


def _intronic(gene: Gene, start: _Point, end: _Point, cdna: str) -> Variant:
    ends = gene.reference.exon_ends[:-1]
    for base, offset in (start, end):
        if offset and base - (offset < 0) not in ends:
            side = "first" if offset < 0 else "last"
            raise Unreadable(
                f"{cdna} counts into an intron from c.{base}, "
                f"which is not the {side} base of an exon in {gene.transcript}"
            )
    within_intron = start.offset * end.offset > 0
    offset = min(abs(start.offset), abs(end.offset)) if within_intron else 1
    effect = Effect.SPLICE if offset <= SPLICE_WITHIN else Effect.DEEP_INTRONIC
    anchor = start if start.offset else end
    intron = gene.reference.exon(anchor.base) - (anchor.offset < 0)
    return Variant(gene, effect, cdna=cdna, intron=intron, offset=offset)


def _coding(gene: Gene, found: re.Match[str], first: int, last: int, cdna: str) -> Variant:
    coding = gene.reference.coding
    if first < 1 or last > len(coding):
        if not (found["edit"] in ("del", "inv") or found["old"]):
            return Variant(gene, Effect.UPSTREAM if first < 1 else Effect.DOWNSTREAM, cdna=cdna)
        return Variant(gene, Effect.START_CODON if first < 1 else Effect.STOP_LOSS, cdna=cdna)
    stated, added = _upper(found["old"] or found["stated"]), found["new"] or found["added"]
    if stated and not found["end"]:
        last = first + _size(stated) - 1
    if stated and _size(stated) != last - first + 1:
        raise Unreadable(f"the range in {cdna} holds {last - first + 1} bases, not {_size(stated)}")
    _check_bases(gene, first, last, stated if stated.isalpha() else "")
    if found["edit"] or found["old"]:
        if gene.reference.exon(first) != gene.reference.exon(last):
            raise Unreadable(f"the bases in {cdna} are not all in one exon")
    elif found["end"] and last != first + 1:
        raise Unreadable(f"in {cdna}, an insertion must lie between two adjacent bases")
    if found["edit"] == "inv" and first == last:
        raise Unreadable(f"{cdna} names one base, and an inversion needs a range")
    amount = _upper(added or found["count"]).strip()
    if found["ins"] and not amount:
        raise Unreadable(f"{cdna} does not say what is inserted")
    covered = coding[first - 1 : last]
    before, removed, kept = {
        "dup": (last, 0, covered),
        "inv": (first - 1, len(covered), covered.translate(_COMPLEMENT)[::-1]),
        "del": (first - 1, len(covered), ""),
        "ins": (first, 0, ""),
    }[found["edit"] or ("del" if found["old"] else "ins")]
    if amount.isdigit() or not (found["edit"] or found["old"] or found["end"]):
        # The new bases or their exact place are unknown, so only the reading frame can be told.
        shift = len(kept) + _size(amount) - removed
        variant = Variant(
            gene, Effect.FRAMESHIFT if shift % 3 else Effect.IN_FRAME, (first + 2) // 3
        )
    elif removed and kept + amount == covered:
        raise Unreadable(f"{cdna} names no change")
    else:
        variant = sequence_change(gene, before, removed, kept + amount)
    return variant._replace(cdna=cdna, bases=(first, last))


def _check_range(gene: Gene, base: int) -> None:
    length = len(gene.reference.coding)
    if not 1 <= base <= length:
        raise Unreadable(
            f"c.{base} is outside the coding sequence of {gene.symbol}, c.1 to c.{length}"
        )


def _check_bases(gene: Gene, first: int, last: int, stated: str) -> None:
    _check_range(gene, last)
    actual = gene.reference.coding[first - 1 : last]
    if stated and stated != actual:
        place = f"c.{first}" if first == last else f"c.{first}_{last}"
        raise Unreadable(f"the reference ({gene.transcript}) has {actual} at {place}, not {stated}")
