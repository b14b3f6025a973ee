"""The F8 model card, under TRIPOD+AI headings."""

import pandas as pd

from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.severity import design


def model_card(variants: pd.DataFrame, table: ScoreTable) -> dict[str, str]:
    """Heading to text, with counts taken from the validation's own rows."""
    severe = variants["severe"].dropna()
    low, high = table.grey_zone
    return {
        "Intended use": (
            "To estimate how severe haemophilia A is likely to be, given that an F8 missense "
            "variant causes it. It is for haematologists, genetic counsellors and laboratories, "
            "in research and teaching. It is no test of pathogenicity, does not predict "
            "inhibitors, and does not replace a factor VIII level."
        ),
        "Data": (
            f"{len(variants):,} protein changes from real patients: the missense variants with a "
            "reported severity in the CDC's CHAMP list (2022), and the training set of Lopes "
            "et al. (2021), which they curated from the EAHAD database. Each counts once."
        ),
        "Outcome": (
            "Reported severity: severe (factor VIII under 1 IU/dL) against mild or moderate. Of "
            f"{len(severe):,} variants with an unmixed answer, {severe.sum():,.0f} "
            f"({severe.mean():.0%}) are severe. The other {len(variants) - len(severe)} were "
            "reported as both severe and not: they help to train the model, at their mean grade, "
            "but are left out of the figures for severe disease."
        ),
        "Predictors": (
            "Conservation (the ESM-2 protein language model, and ConSurf rates from the paper's "
            "files); burial, packing, bonds and network centrality, computed from the crystal "
            "structure 2R7E and the AlphaFold model; the size and chemistry of the change; "
            "whether it alters an exon's last base; and the severity reported at the same "
            "residue, at nearby ones, and at the matching ones of related domains."
        ),
        "Missing data": (
            "Outside the crystal structure, ConSurf's rate is predicted from ESM-2, exposure "
            "comes from AlphaFold, and centralities take their average. The B domain and signal "
            "peptide learn only from their own few variants, and get no risk."
        ),
        "Model": (
            "A Gaussian process estimates each variant's grade (mild 0, moderate 1, severe 2), "
            "and an ordered probit, fitted to the variants with one report as most like a new "
            "one, turns that into three probabilities. Classes were not "
            "rebalanced. The interval is a 95% credible interval for the variant's probability "
            "of severe disease. Explanations are exact SHAP values over six groups of inputs."
        ),
        "Output": (
            f"A score of {high:.0%} or more is called severe, {low:.0%} or less not severe, and "
            "anything between uncertain. That grey zone holds the third of held-out variants "
            "nearest to 50%. A training variant's score draws on its own report too, as one "
            "noisy report among its neighbours'."
        ),
        "Evaluation": (
            f"Nested {design.FOLDS}-fold cross-validation, repeated {design.REPEATS} times, by "
            f"variant and by residue; a test on variants first reported from {design.LATER_FROM} "
            "on; a forward test of the 2020 model on the variants that 2022 added; "
            "and two laboratory alanine scans. Kernel weights, calibration and the grey zone "
            "are fitted inside each training fold. No independent centre has validated it."
        ),
        "Fairness": (
            "The sources record no ancestry, age or sex, so performance in such groups is "
            "unknown. Reports come mostly from places with genetic testing, and severe disease "
            "is more likely than mild to be diagnosed and reported."
        ),
        "Limitations": (
            "Assays and reports of the same variant disagree, which caps any model's accuracy. "
            "Nearly all training variants are single-base changes, so scores for substitutions "
            "that need two or three bases are extrapolations. The score is per protein change and "
            "misses most effects on splicing. It cannot rank variants in the B domain or signal "
            "peptide, so gives no risk there; the figures on this page still count them. "
            "It did less well on later reports than in cross-validation, and it does "
            "not tell harmful changes from harmless ones: a low score is not a benign result."
        ),
        "Availability": (
            "The code and the whole score table come with Prognostica. `prognostica fetch` "
            "downloads the sources and `prognostica build` recomputes every figure."
        ),
    }
