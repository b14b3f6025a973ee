"""The F9 model card, under TRIPOD+AI headings."""

import pandas as pd

from prognostica.models.conditions.f9.gene import F9
from prognostica.models.variants.performance.model_card import gene_card
from prognostica.models.variants.score_table import ScoreTable


def model_card(variants: pd.DataFrame, table: ScoreTable) -> dict[str, str]:
    """Heading to text, with counts taken from the validation's own rows."""
    severe = variants["severe"].dropna()
    return gene_card(
        table,
        data=(
            f"{len(variants):,} protein changes from real patients: the missense variants with a "
            f"graded patient in {F9.reported_in.described_as}. In training, a variant with more "
            "patients weighs more. In the figures, each counts once."
        ),
        outcome=(
            "Severe (factor IX under 1 IU/dL) in most of a variant's patients. Of "
            f"{len(severe):,} variants with a majority, {severe.sum():,.0f} ({severe.mean():.0%}) "
            f"are severe. The other {len(variants) - len(severe)} are ties: they help to train "
            "the model, at their mean grade, but are left out of the figures for severe disease."
        ),
        predictors=(
            "Five antibody scores of secretion and carboxylation, measured in cells by MultiSTEP "
            "(Popp et al. 2024); conservation (the ESM-2 protein language model, and ConSurf rates "
            "from HemB-Class's files); burial, packing, bonds and network centrality in the "
            "AlphaFold model; the size and chemistry of the change; whether it alters an exon's "
            "last base; and the severity reported at the same and nearby residues. What F8's "
            "labels teach was tried as a feature, and added nothing."
        ),
        missing=(
            "A substitution that MultiSTEP did not measure takes its residue's mean, or else the "
            "protein's. Where ConSurf has no rate, it is predicted from ESM-2."
        ),
        further_tests="HemB-Class's published scores; and a fifth of the residues, set aside first",
        limitations=(
            "Over all variants, the scores are a little low on average. "
            "The structure is a prediction, and an unsure one in the signal peptide, propeptide "
            "and activation peptide, where variants are few and the ranking is uncertain. "
            "Nearly all training variants are "
            "single-base changes, so other scores are extrapolations. The score is per protein "
            "change and misses most effects on splicing. It does not tell harmful changes from "
            "harmless or overactive ones: a low score is not a benign result."
        ),
    )
