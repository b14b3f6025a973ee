"""The severity of the disease that a gene's missense variant causes, as a condition."""

from collections.abc import Callable
from itertools import permutations

from prognostica.data.fields import Field, Kind, Level
from prognostica.models.core.condition import Condition, Grouping, Outcome, Performance
from prognostica.models.core.deferred import Deferred
from prognostica.models.variants.gene import Gene
from prognostica.models.variants.names.fields import BUILD, NAMES, QUALIFIERS
from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.updating import how_to_retrain

NUMBERING = Field(
    "numbering",
    "Numbering of protein names",
    Kind.CHOICE,
    levels=(Level("hgvs", "HGVS"), Level("legacy", "Legacy")),
    help="Unless you say, a name is read in whichever fits, if only one does.",
)
PROTEIN = Field(
    "protein",
    "Protein change",
    Kind.TEXT,
    aliases=("HGVS protein", "HGVSp", "protein change", "amino acid change", "AA change"),
    help="Optional. Checked against the variant, and read in its place where that is blank.",
    mark="legacy",
)
ANSWER_FIGURES = tuple(
    f"{name}_risk{part}" for name in ("class", "inhibitor") for part in ("", "_low", "_high")
)
ANSWERS = (
    *ANSWER_FIGURES,
    *("inhibitor_note", "reported_severity", "reported_inhibitor", "pubmed", "verdict"),
)


def _mixed(*grades: str, also: tuple[str, ...] = ()) -> Level:
    name = "/".join(grades)
    orders = permutations(grades)
    spellings = (link.join(order) for order in orders for link in ("/", " to ", " or ", " and "))
    return Level(name, name.capitalize(), (*(text for text in spellings if text != name), *also))


def findings(gene: Gene) -> dict[str, str]:
    """The columns that describe each row's variant, with their labels."""
    return {
        "hgvs": "HGVS name",
        "legacy": "Legacy name",
        "variant_class": "Class",
        f"{gene.symbol.lower()}_domain": "Domain",
        f"{gene.symbol.lower()}_exon": "Exon",
        "variant_note": "Note",
    }


def _variant_field(gene: Gene) -> Field:
    names = gene.example_names
    return Field(
        "variant",
        f"{gene.symbol} variant",
        Kind.TEXT,
        aliases=(
            *("HGVS cDNA", "HGVSc", "cDNA", "cDNA change", "nucleotide change", "DNA change"),
            *(f"{gene.symbol} variant", f"{gene.symbol} mutation", "mutation", "genotype", "HGVS"),
            *("AAChange.refGene", "AAChange.refGeneWithVer", "AAChange.ensGene"),
        ),
        help=f"As the laboratory wrote it: {names.as_cdna}, {names.as_protein}, "
        f"{names.in_one_letter} or legacy {names.as_legacy}.",
        required=True,
        mark="legacy",
        stand_in="protein",
    )


def _gene_field(gene: Gene) -> Field:
    return Field(
        "gene",
        "Gene",
        Kind.TEXT,
        aliases=(
            *("symbol", "gene symbol", "gene name", "genes", "HGNC symbol", "Hugo symbol", "HGNC"),
            *(
                "Gene.refGene",
                "Gene.refGeneWithVer",
                "Gene.ensGene",
                "Gene.knownGene",
                "ANN[*].GENE",
            ),
            *("ANN[0].GENE", "gene ID", "gene tested", "affected gene"),
        ),
        help=f"Optional. A row of any gene but {gene.symbol} gets no result.",
    )


def _severity_field(gene: Gene) -> Field:
    return Field(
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
        help=f"Severe is {gene.protein_name} under 1 IU/dL, "
        "moderate 1 to 5 IU/dL, and mild above 5 IU/dL.",
    )


def severity_condition(
    gene: Gene,
    *,
    citation: str,
    algorithms: tuple[str, ...],
    load_performance: Callable[[], Performance],
) -> Condition:
    """The condition whose risk is that of severe disease, given a missense variant of the gene."""

    def of_gene(path: str) -> Deferred:
        return Deferred(f"prognostica.models.variants.{path}", (gene,))

    symbol, disease = gene.symbol, gene.disease_name
    return Condition(
        name=gene.prefix,
        title=f"Severity of {gene.a_variant}",
        short_title=f"{gene.symbol} variant",
        icon="genetics",
        question=f"If this {symbol} missense variant causes {disease}, "
        "how likely is it to be severe?",
        audience="Haematologists, genetic counsellors and laboratories with a newly found "
        f"{symbol} variant.",
        citation=citation,
        evidence=gene.evidence,
        fields=(_variant_field(gene), PROTEIN),
        screening=(_gene_field(gene), *QUALIFIERS),
        outcome=Outcome(
            _severity_field(gene),
            f"Severe {disease}",
            events=("severe",),
            non_events=("mild", "moderate", "mild/moderate"),
        ),
        sentence=(
            f"Of 100 variants with this score that cause {disease}, "
            "about {count} cause the severe form."
        ),
        load_model=of_gene("score_table:load_built_in"),
        read_model=of_gene("score_table:ScoreTable.from_data"),
        saved_forms=(ScoreTable.form,),
        grouping=Grouping(
            "variant",
            ("position", "mutant"),
            "Rows with the same protein change count as one variant.",
            "not a missense variant that can be scored",
        ),
        algorithms=algorithms,
        drivers=Deferred("prognostica.models.variants.drivers:table_drivers"),
        retraining=how_to_retrain(gene),
        read_file=Deferred("prognostica.models.variants.files:read_file", ((gene,),)),
        conventions=(NUMBERING, BUILD),
        listed={"hgvs": "Variant", "verdict": "Verdict", "variant_note": "Note"},
        related_pages={"structure": "Open the 3D viewer"},
        load_performance=load_performance,
        example_rows=of_gene("names.examples:simulate"),
        caveats=(
            f"The score assumes that the variant causes {disease}. It is no test of pathogenicity.",
        ),
        examples={
            title: {"variant": name} for title, name in gene.example_names.teaching_rows.items()
        },
        derive=of_gene("names.table:derive"),
        conclude=Deferred("prognostica.models.variants.names.table:conclude"),
        findings=findings(gene) | NAMES,
        answers=ANSWERS,
        shares={"p_mild": "Mild", "p_moderate": "Moderate", "p_severe": "Severe"},
    )
