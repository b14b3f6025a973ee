"""F8, the gene of factor VIII."""

from prognostica.models.core.deferred import Deferred
from prognostica.models.core.model import Evidence
from prognostica.models.variants.gene import Database, Domain, Examples, Gene, Spellings, Structure
from prognostica.models.variants.reference.locus import Locus, X

F8 = Gene(
    symbol="F8",
    protein_name="factor VIII",
    disease_name="haemophilia A",
    prefix="fviii",
    transcript="NM_000132.4",
    transcript_file="NM_000132.4.gb",
    legacy_offset=19,
    # The limits that CHAMP uses. Where one is a cleavage site, it is as in UniProt P00451.
    domains=(
        Domain("Signal", 1, 19, "signal peptide"),
        Domain("A1", 20, 355, "A1 domain"),
        Domain("a1", 356, 391, "a1 acidic region"),
        Domain("A2", 392, 729, "A2 domain"),
        Domain("a2", 730, 759, "a2 acidic region"),
        Domain("B", 760, 1667, "B domain"),
        Domain("a3", 1668, 1708, "a3 acidic region"),
        Domain("A3", 1709, 2038, "A3 domain"),
        Domain("C1", 2039, 2191, "C1 domain"),
        Domain("C2", 2192, 2351, "C2 domain"),
    ),
    shed_domains=("Signal", "B"),
    unranked_domains=("B", "Signal"),
    inversions=(22, 1),
    locus=Locus(
        X,
        start_codon={"GRCh37": 154_250_827, "GRCh38": 155_022_552},
        records=r"lrg_555|ng_011403\.[12]",
        start_codon_in_records=5172,
    ),
    uniprot_file="uniprot_P00451.json.gz",
    spellings=Spellings(
        symbols="f8c?",
        protein_names="fviii|factor viii",
        identifiers=(
            r"f ?8c?|f ?viii|(?:coagulation )?factor (?:viii|8)|hema"
            r"|ensg00000185010(?:\.[0-9]+)?|hgnc:3546|2157"
        ),
        accessions=(
            r"(?:(?:n[gc]_[0-9]{6}\.[0-9]{1,2}\()?nm_? ?000132|np_? ?000123|enst00000360256"
            r"|ensp00000353393|p00451)(?:\.[0-9]{1,2})?|lrg_555(?:[tp]1)?"
        ),
        other_genes=r"f(?:[2579]|1[0-2]|13(?:a1?|b))|fix|factor ix|vwf",
        isoform_offsets=(2135,),
    ),
    example_names=Examples(
        *("c.6506G>A", "p.Arg2169His", "R2169H", "Arg2150His", "R2150H"),
        unscored_names="c.3637delA, IVS5+5G>A, R2166X or Inv22",
        teaching_rows={
            "Example: a missense change": "c.6506G>A",
            "Example: legacy numbering": "Arg593Cys",
            "Example: the B domain": "p.Asp1260Glu",
        },
        calculator_only={
            "Example: a name that fits both numberings": "Ile288Thr",
            "Example: a nonsense change": "R2166X",
            "Example: a splice site": "IVS5+5G>A",
            "Example: the intron 22 inversion": "Inv22",
        },
    ),
    reported_in=Database(
        acronym="CHAMP",
        described_as="the CDC's CHAMP list of 2022",
        introduction=(
            "CHAMP, the CDC Hemophilia A Mutation Project, lists published F8 variants "
            "with their severity."
        ),
        with_other_sources="CHAMP (2022) and Lopes et al. (2021)",
        source_file="champ_2022.csv",
        read_entries=Deferred("prognostica.models.conditions.f8.references:read_entries"),
        reference_files=("champ_2020.xlsx",),
    ),
    read_clinical=Deferred("prognostica.models.conditions.f8.clinical:clinical"),
    evidence=Evidence(
        "real",
        "Trained on real patients' variants",
        "Fitted to the reported severity of missense variants in the CDC's CHAMP list and the "
        "Hema-Class study, and tested on variants held out from training.",
    ),
    structure=Structure(
        predicted_file="alphafold_P00451.pdb",
        crystal_file="2R7E.pdb",
        caption="Crystal structure 2R7E (Shen et al. 2008)",
        engineered={
            1857: "2R7E has an engineered serine at legacy 1838. "
            "Its scores are those of the normal Phe1857."
        },
        second_chain_after="a2",
        homologues={"A1": "A2", "A2": "A2", "A3": "A2", "C1": "C1", "C2": "C1"},
        linkers={"a1": "A1", "a2": "A2", "a3": "A3"},
        linkers_in_words="Acidic regions",
        above_and_below=(("A1", "A2", "A3"), ("C1", "C2")),
        right_and_left=(("C1", "A3"), ("C2", "A1")),
        front_and_back=("A2", "A1"),
        binding_sites_file="binding_sites.tsv",
        # The list ends with the membrane-binding tips of C2. In 2R7E, the pair that it numbers 2151
        # and 2152 is buried in C1, while 2251 and 2252 form the tip beside 2199 and 2200.
        binding_site_corrections={2151: 2251, 2152: 2252},
        binding_sites_in_words=(
            "residues that bind other clotting factors or the membrane (Lopes et al. 2021)"
        ),
    ),
)
