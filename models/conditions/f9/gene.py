"""F9, the gene of factor IX."""

from prognostica.models.core.deferred import Deferred
from prognostica.models.core.model import Evidence
from prognostica.models.variants.gene import (
    Database,
    Domain,
    Examples,
    Gene,
    Scan,
    Spellings,
    Structure,
)
from prognostica.models.variants.reference.locus import Locus, X

F9 = Gene(
    symbol="F9",
    protein_name="factor IX",
    disease_name="haemophilia B",
    prefix="f9",
    transcript="NM_000133.4",
    transcript_file="AK292749.1.gb",
    legacy_offset=46,
    # The limits are those of UniProt P00740.
    domains=(
        Domain("Signal", 1, 28, "signal peptide"),
        Domain("Pro", 29, 46, "propeptide"),
        Domain("Gla", 47, 92, "Gla domain"),
        Domain("EGF1", 93, 129, "EGF1 domain"),
        Domain("EGF2", 130, 171, "EGF2 domain"),
        Domain("Linker", 172, 191, "linker"),
        Domain("AP", 192, 226, "activation peptide"),
        Domain("Protease", 227, 461, "serine protease domain"),
    ),
    locus=Locus(
        X,
        start_codon={"GRCh37": 138_612_924, "GRCh38": 139_530_765},
        records=r"lrg_556|ng_007994\.1",
        start_codon_in_records=5030,
    ),
    uniprot_file="uniprot_P00740.json.gz",
    spellings=Spellings(
        symbols="f9",
        protein_names="fix|factor ix",
        identifiers=(
            r"f ?9|f ?ix|(?:coagulation )?factor (?:ix|9)|hemb"
            r"|ensg00000101981(?:\.[0-9]+)?|hgnc:3551|2158"
        ),
        accessions=(
            r"(?:(?:n[gc]_[0-9]{6}\.[0-9]{1,2}\()?nm_? ?000133|np_? ?000124|enst00000218099"
            r"|ensp00000218099|p00740)(?:\.[0-9]{1,2})?|lrg_556(?:[tp]1)?"
        ),
        other_genes=r"f(?:[257]|8c?|1[0-2]|13(?:a1?|b))|fviii|factor viii|vwf",
        isoform_offsets=(38,),
    ),
    example_names=Examples(
        *("c.1025C>T", "p.Thr342Met", "T342M", "Thr296Met", "T296M"),
        unscored_names="R75X, c.-20T>A, c.277+4A>G or del exons 2-4",
        teaching_rows={
            "Example: a missense change": "c.1025C>T",
            "Example: legacy numbering": "Gly60Ser",
            "Example: a cleavage site": "p.Arg226Trp",
        },
        calculator_only={
            "Example: a nonsense change": "c.223C>T",
            "Example: the promoter": "c.-20T>A",
        },
    ),
    reported_in=Database(
        acronym="EAHAD",
        described_as="EAHAD's F9 cases of October 2023",
        introduction=(
            "EAHAD, the European Association for Haemophilia and Allied Disorders, lists patients "
            "with an F9 variant, with their severity and factor levels."
        ),
        with_other_sources="EAHAD (2023)",
        source_file="eahad_f9_cases_2023.csv.gz",
        read_entries=Deferred("prognostica.models.conditions.f9.eahad:read_entries"),
        only_classes=("missense", "nonsense"),
    ),
    read_clinical=Deferred("prognostica.models.conditions.f9.clinical:clinical"),
    evidence=Evidence(
        "real",
        "Trained on real patients' variants",
        "Fitted to the severity of the patients with a missense variant in EAHAD's F9 database, "
        "and tested on variants held out from training.",
    ),
    structure=Structure(
        predicted_file="alphafold_P00740.pdb",
        caption="AlphaFold's predicted model of P00740",
        homologues={"Gla": "Gla", "EGF1": "EGF1", "EGF2": "EGF1", "Protease": "Protease"},
        linkers={"Signal": "Gla", "Pro": "Gla", "Linker": "EGF2", "AP": "Protease"},
        linkers_in_words="Peptides and linker",
        above_and_below=(("Protease",), ("Gla",)),
        right_and_left=(("EGF1",), ("EGF2",)),
        front_and_back=("Protease", "EGF2"),
    ),
    scan=Scan(
        "MultiSTEP",
        source_file="multistep_scores.csv",
        read_scores=Deferred("prognostica.models.conditions.f9.multistep:read_scores"),
        of_secretion=(1, 2, 4),
    ),
)
