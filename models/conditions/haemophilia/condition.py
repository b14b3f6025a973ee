"""A table or VCF that mixes F8 and F9. It has no page, and no model of its own to train."""

from dataclasses import replace

from prognostica.models.conditions import genes, get_condition
from prognostica.models.conditions.f8.condition import CONDITION as FVIII
from prognostica.models.core.condition import Condition
from prognostica.models.core.deferred import Deferred
from prognostica.models.variants.condition import findings
from prognostica.models.variants.names.fields import NAMES

_GENES = tuple(genes())
_BY_GENE = "prognostica.models.variants.by_gene"
_VARIANT, *_OTHER_FIELDS = FVIII.fields
_GENE, *_QUALIFIERS = FVIII.screening
# A column that is headed with one gene's name must not be read as either gene's.
_ALIASES = tuple(alias for alias in _VARIANT.aliases if not alias.startswith("F8"))

CONDITION = Condition(
    name="haemophilia",
    title="Severity of an F8 or F9 variant",
    evidence=FVIII.evidence,
    fields=(replace(_VARIANT, label="Variant", aliases=_ALIASES), *_OTHER_FIELDS),
    screening=(replace(_GENE, help="F8 or F9. Needed where a name fits both."), *_QUALIFIERS),
    outcome=replace(FVIII.outcome, label="Severe haemophilia"),
    load_model=Deferred(
        f"{_BY_GENE}:load_model", (_GENES, tuple(get_condition(gene.prefix) for gene in _GENES))
    ),
    saved_forms=(),
    grouping=replace(FVIII.grouping, columns=("gene", *FVIII.grouping.columns)),
    read_file=Deferred("prognostica.models.variants.files:read_file", (_GENES,)),
    conventions=FVIII.conventions,
    listed=FVIII.listed,
    caveats=(
        "A score assumes that the variant causes haemophilia. It is no test of pathogenicity.",
    ),
    derive=Deferred(f"{_BY_GENE}:derive", (_GENES,)),
    conclude=Deferred(f"{_BY_GENE}:conclude"),
    findings={name: label for gene in _GENES for name, label in findings(gene).items()} | NAMES,
    answers=FVIII.answers,
    shares=FVIII.shares,
)
