"""F8: the severity of haemophilia A that a missense variant causes."""

from itertools import permutations
from typing import cast

import pandas as pd

from prognostica.data.fields import Field, Kind, Level
from prognostica.models.core.condition import Condition, Grouping, Numbering, Outcome, Performance
from prognostica.models.core.model import RiskModel
from prognostica.models.training.algorithms import paper_algorithms
from prognostica.models.variants.score_table import BUILT_IN, ScoreTable, load_built_in
from prognostica.models.variants.updating import RETRAINING

VARIANT = Field(
    "variant",
    "F8 variant",
    Kind.TEXT,
    aliases=(
        *("HGVS cDNA", "HGVSc", "cDNA", "cDNA change", "nucleotide change", "DNA change"),
        *("F8 variant", "F8 mutation", "mutation", "genotype", "HGVS"),
    ),
    help="As the laboratory wrote it: c.6506G>A, p.Arg2169His, R2169H or legacy Arg2150His.",
    required=True,
    mark="legacy",
    stand_in="protein",
)
PROTEIN = Field(
    "protein",
    "Protein change",
    Kind.TEXT,
    aliases=("HGVS protein", "HGVSp", "protein change", "amino acid change", "AA change"),
    help="Optional. Checked against the variant, and read in its place where that is blank.",
    mark="legacy",
)
GENE = Field(
    "gene",
    "Gene",
    Kind.TEXT,
    aliases=(
        *("symbol", "gene symbol", "gene name", "genes", "HGNC symbol", "Hugo symbol", "HGNC"),
        *("Gene.refGene", "Gene.refGeneWithVer", "Gene.ensGene", "Gene.knownGene", "ANN[*].GENE"),
        *("ANN[0].GENE", "gene ID", "gene tested", "affected gene"),
    ),
    help="Optional. A row of any gene but F8 gets no result.",
)


def _mixed(*grades: str, also: tuple[str, ...] = ()) -> Level:
    name = "/".join(grades)
    orders = permutations(grades)
    spellings = (link.join(order) for order in orders for link in ("/", " to ", " or ", " and "))
    return Level(name, name.capitalize(), (*(text for text in spellings if text != name), *also))


SEVERITY = Field(
    "severity",
    "Severity",
    Kind.CHOICE,
    levels=(
        Level("mild", "Mild"),
        Level("moderate", "Moderate", ("mod",)),
        Level("severe", "Severe", ("sev", "<1", "<1%", "<1 IU/dL")),
        _mixed("mild", "moderate", also=("non-severe", "nonsevere", "not severe")),
        _mixed("moderate", "severe"),
        _mixed("mild", "severe"),
        _mixed("mild", "moderate", "severe"),
    ),
    aliases=("reported severity", "clinical severity", "phenotype", "disease severity"),
    help="Severe is factor VIII under 1 IU/dL, moderate 1 to 5 IU/dL, and mild above 5 IU/dL.",
)


def _derive(values: pd.DataFrame, numbering: Numbering) -> pd.DataFrame:
    from prognostica.models.variants.names.table import derive

    return derive(values, numbering)


def _conclude(model: RiskModel, values: pd.DataFrame) -> pd.DataFrame:
    from prognostica.models.variants.names.table import conclude

    return conclude(cast(ScoreTable, model), values)


def _load_performance() -> Performance:
    from prognostica.models.conditions.f8.performance import load_performance

    return load_performance()


def _example_rows(count: int, seed: int) -> pd.DataFrame:
    from prognostica.models.variants.names.examples import simulate

    return simulate(load_built_in(), count, seed)


CONDITION = Condition(
    name="fviii",
    title="Severity of an F8 variant",
    short_title="F8 variant",
    icon="genetics",
    question="If this F8 missense variant causes haemophilia A, how likely is it to be severe?",
    audience="Haematologists, genetic counsellors and laboratories with a newly found F8 variant.",
    citation=(
        "Lopes, Rios, Nogueira and Mello. Prediction of hemophilia A severity using a small-input "
        "machine-learning framework. npj Systems Biology and Applications 2021, "
        "doi:10.1038/s41540-021-00183-9."
    ),
    evidence=BUILT_IN,
    fields=(VARIANT, PROTEIN),
    screening=(GENE,),
    outcome=Outcome(
        SEVERITY,
        "Severe haemophilia A",
        events=("severe",),
        non_events=("mild", "moderate", "mild/moderate"),
    ),
    sentence=(
        "Of 100 variants with this score that cause haemophilia A, "
        "about {count} cause the severe form."
    ),
    load_model=load_built_in,
    read_model=ScoreTable.from_data,
    saved_forms=(ScoreTable.form,),
    grouping=Grouping(
        "variant",
        ("position", "mutant"),
        "Rows with the same protein change count as one variant.",
        "not a missense variant that can be scored",
    ),
    algorithms=tuple(one.name for one in paper_algorithms("fviii")),
    retraining=RETRAINING,
    numbered=True,
    listed={"hgvs": "Variant", "verdict": "Verdict", "variant_note": "Note"},
    related_pages={"structure": "Open the 3D viewer"},
    load_performance=_load_performance,
    example_rows=_example_rows,
    caveats=(
        "The score assumes that the variant causes haemophilia A. It is no test of pathogenicity.",
        "It says nothing about the risk of an inhibitor.",
    ),
    examples={
        "Example: a missense change": {"variant": "c.6506G>A"},
        "Example: legacy numbering": {"variant": "Arg593Cys"},
        "Example: the B domain": {"variant": "p.Asp1260Glu"},
    },
    derive=_derive,
    conclude=_conclude,
    findings={
        "hgvs": "HGVS name",
        "legacy": "Legacy name",
        "variant_class": "Class",
        "f8_domain": "Domain",
        "f8_exon": "Exon",
        "variant_note": "Note",
    },
    shares={"p_mild": "Mild", "p_moderate": "Moderate", "p_severe": "Severe"},
)
