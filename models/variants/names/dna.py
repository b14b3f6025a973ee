"""cDNA names, such as c.6506G>A, c.3637del and c.670+5G>A. Patterns match lower-case text."""

import re
from typing import NamedTuple

from prognostica.models.variants.names.consequence import base_change, sequence_change
from prognostica.models.variants.names.variant import Effect, Unreadable, Variant
from prognostica.models.variants.reference import TRANSCRIPT, load_reference

LARGE_ABOVE = 50
"""CHAMP's limit, in bases, between small and large structural changes."""
SPLICE_WITHIN = 20

_POINT = r"(?:[-+*]?[0-9]{1,9}(?: ?[+-] ?(?:[0-9]{1,9}|\?))?|\?)"
_LIMIT = rf"(?:{_POINT}|\({_POINT}_{_POINT}\))"
_AMOUNT = r"[acgt]+|[0-9]{1,9}(?: ?bp)?"
_LONG = r"[0-9.]{1,9} ?[km]b|[a-z0-9]{0,5}alu[a-z0-9]{0,5}|line-?1?|l1|sva"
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
    """Counted on through the stop codon, so that c.*1 is 7057."""
    offset: int


def substitution(base: int, old: str, new: str) -> Variant:
    """A point change in the coding sequence, checked against the reference."""
    _check_bases(base, base, old)
    cdna = f"c.{base}{old}>{new}"
    if old == new:
        raise Unreadable(f"{cdna} names no change")
    return base_change(base, new, cdna)


def read_dna(found: re.Match[str]) -> Variant:
    """The variant that a match of PATTERN names."""
    cdna = _tidy(found)
    if found["same"] or (found["old"] and found["old"] == found["new"]):
        raise Unreadable(f"{cdna} names no change")
    limits = [text.replace(" ", "") for text in (found["start"], found["end"]) if text]
    if any(mark in limit for limit in limits for mark in "?("):
        return Variant(_uncertain_effect(found, limits, cdna), cdna=cdna)
    start, end = _ends(limits, cdna)
    if found["old"] and not found["end"] and len(found["old"]) == len(found["new"]) == 1:
        if not start.offset and 1 <= start.base <= len(load_reference().coding):
            return substitution(start.base, found["old"].upper(), found["new"].upper())
    elif _is_large(found, start, end):
        return Variant(Effect.LARGE, cdna=cdna)
    if end.base < 1:
        return Variant(Effect.UPSTREAM, cdna=cdna)
    if start.base > len(load_reference().coding):
        return Variant(Effect.DOWNSTREAM, cdna=cdna)
    if start.offset or end.offset:
        return _intronic(start, end, cdna)
    return _coding(found, start.base, end.base, cdna)


def intron_number_to_cdna(found: re.Match[str]) -> str:
    """The cDNA base beside an intron's end: "ivs5+" as "c.670+"."""
    ends, intron, side = load_reference().exon_ends, int(found[1]), found[2]
    if not 1 <= intron < len(ends):
        raise Unreadable(f"F8 has no intron {intron}: its introns are 1 to {len(ends) - 1}")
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


def _uncertain_effect(found: re.Match[str], limits: list[str], cdna: str) -> Effect:
    if found["old"]:
        raise Unreadable(f"{cdna} does not say which base changed")
    if found["edit"] == "inv":
        ends = load_reference().exon_ends
        anchors = {int(base) for base in re.findall(r"([0-9]+)[+-]", "_".join(limits))}
        for intron, effect in ((22, Effect.INVERSION_22), (1, Effect.INVERSION_1)):
            if anchors == {ends[intron - 1], ends[intron - 1] + 1}:
                return effect
    if not any(mark in limit for limit in limits for mark in "?+-*"):
        raise Unreadable(f"{cdna} does not say which bases changed")
    return Effect.LARGE


def _ends(limits: list[str], cdna: str) -> tuple[_Point, _Point]:
    if limits[0].startswith("+"):
        raise Unreadable(f"{cdna} does not say which base it counts from")
    start, end = _point(limits[0]), _point(limits[-1])
    if start.offset and not end.offset and abs(end.base) < start.base:
        # Shorthand, as in c.6115+3_6del.
        end = _Point(start.base, abs(end.base) if start.offset > 0 else -abs(end.base))
    if end.base < start.base and not (start.offset or start.base < 0):
        raise Unreadable(f"the range in {cdna} runs backwards")
    return min(start, end), max(start, end)


def _point(text: str) -> _Point:
    length = len(load_reference().coding)
    parts = _PARTS.fullmatch(text)
    if parts is None or (parts[1] and not parts[2].isdigit()):
        raise Unreadable(f"c.{text} is not a position")
    base, offset = int(parts[2]), int(parts[3] or 0)
    if base == 0 or (parts[3] and not offset):
        raise Unreadable(f"c.{text} is not a position: cDNA numbering has no 0")
    if base > 0 and not parts[1]:
        _check_range(base)
    return _Point(base + length * bool(parts[1]), offset)


def _is_large(found: re.Match[str], start: _Point, end: _Point) -> bool:
    exon = load_reference().exon
    sizes = [sum(end) - sum(start) + 1, _size(found["added"] or found["count"])]
    is_insertion = not (found["edit"] or found["old"])
    spans_intron = exon(start.base) != exon(end.base) and not is_insertion
    return bool(found["long"]) or spans_intron or max(*sizes, _size(found["stated"])) > LARGE_ABOVE


def _size(amount: str | None) -> int:
    text = _upper(amount).strip()
    return int(text) if text.isdigit() else len(text)


def _intronic(start: _Point, end: _Point, cdna: str) -> Variant:
    ends = load_reference().exon_ends[:-1]
    for base, offset in (start, end):
        if offset and base - (offset < 0) not in ends:
            side = "first" if offset < 0 else "last"
            raise Unreadable(
                f"{cdna} counts into an intron from c.{base}, "
                f"which is not the {side} base of an exon in {TRANSCRIPT}"
            )
    within_intron = start.offset * end.offset > 0
    offset = min(abs(start.offset), abs(end.offset)) if within_intron else 1
    effect = Effect.SPLICE if offset <= SPLICE_WITHIN else Effect.DEEP_INTRONIC
    anchor = start if start.offset else end
    intron = load_reference().exon(anchor.base) - (anchor.offset < 0)
    return Variant(effect, cdna=cdna, intron=intron, offset=offset)


def _coding(found: re.Match[str], first: int, last: int, cdna: str) -> Variant:
    coding = load_reference().coding
    if first < 1 or last > len(coding):
        if found["edit"] != "del":
            return Variant(Effect.UPSTREAM if first < 1 else Effect.DOWNSTREAM, cdna=cdna)
        return Variant(Effect.START_CODON if first < 1 else Effect.STOP_LOSS, cdna=cdna)
    stated, added = _upper(found["old"] or found["stated"]), found["new"] or found["added"]
    if stated and not found["end"]:
        last = first + _size(stated) - 1
    if stated and _size(stated) != last - first + 1:
        raise Unreadable(f"the range in {cdna} holds {last - first + 1} bases, not {_size(stated)}")
    _check_bases(first, last, stated if stated.isalpha() else "")
    if found["edit"] or found["old"]:
        if load_reference().exon(first) != load_reference().exon(last):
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
        variant = Variant(Effect.FRAMESHIFT if shift % 3 else Effect.IN_FRAME, (first + 2) // 3)
    elif removed and kept + amount == covered:
        raise Unreadable(f"{cdna} names no change")
    else:
        variant = sequence_change(before, removed, kept + amount)
    return variant._replace(cdna=cdna, bases=(first, last))


def _check_range(base: int) -> None:
    length = len(load_reference().coding)
    if not 1 <= base <= length:
        raise Unreadable(f"c.{base} is outside the coding sequence of F8, c.1 to c.{length}")


def _check_bases(first: int, last: int, stated: str) -> None:
    _check_range(last)
    actual = load_reference().coding[first - 1 : last]
    if stated and stated != actual:
        place = f"c.{first}" if first == last else f"c.{first}_{last}"
        raise Unreadable(f"the reference ({TRANSCRIPT}) has {actual} at {place}, not {stated}")
