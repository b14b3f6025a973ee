"""The F8 model card, under TRIPOD+AI headings."""

import pandas as pd

from prognostica.models.variants.performance.model_card import gene_card
from prognostica.models.variants.score_table import ScoreTable


def model_card(variants: pd.DataFrame, table: ScoreTable) -> dict[str, str]:
    """Heading to text, with counts taken from the validation's own rows."""
    severe = variants["severe"].dropna()
    return gene_card(
        table,
        data=(
            f"{len(variants):,} protein changes from real patients: the missense variants with a "
            "reported severity in the CDC's CHAMP list (2022), and the training set of Lopes "
            "et al. (2021), which they curated from the EAHAD database. Each counts once."
        ),
        outcome=(
            "Reported severity: severe (factor VIII under 1 IU/dL) against mild or moderate. Of "
            f"{len(severe):,} variants with an unmixed answer, {severe.sum():,.0f} "
            f"({severe.mean():.0%}) are severe. The other {len(variants) - len(severe)} were "
            "reported as both severe and not: they help to train the model, at their mean grade, "
            "but are left out of the figures for severe disease."
        ),
        predictors=(
            "Conservation (the ESM-2 protein language model, and ConSurf rates from the paper's "
            "files); burial, packing, bonds and network centrality, computed from the crystal "
            "structure 2R7E and the AlphaFold model; the size and chemistry of the change; "
            "whether it alters an exon's last base; and the severity reported at the same "
            "residue, at nearby ones, and at the matching ones of related domains."
        ),
        missing=(
            "Outside the crystal structure, ConSurf's rate is predicted from ESM-2, exposure "
            "comes from AlphaFold, and centralities take their average. The B domain and signal "
            "peptide learn only from their own few variants, and get no risk."
        ),
        limitations=(
            "Assays and reports of the same variant disagree, which caps any model's accuracy. "
            "Nearly all training variants are single-base changes, so scores for substitutions "
            "that need two or three bases are extrapolations. The score is per protein change and "
            "misses most effects on splicing. It cannot rank variants in the B domain or signal "
            "peptide, so gives no risk there; the figures on this page still count them. "
            "It did less well on later reports than in cross-validation, and it does "
            "not tell harmful changes from harmless ones: a low score is not a benign result."
        ),
        further_tests=(
            "a forward test of the 2020 model on the variants that 2022 added; "
            "and two laboratory alanine scans"
        ),
    )
