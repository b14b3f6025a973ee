"""A gene's model card, under TRIPOD+AI headings."""

from prognostica.models.variants.score_table import ScoreTable
from prognostica.models.variants.severity import design


def gene_card(
    table: ScoreTable,
    *,
    data: str,
    outcome: str,
    predictors: str,
    missing: str,
    further_tests: str,
    limitations: str,
) -> dict[str, str]:
    """Heading to text: the gene's own, among what is true of the method."""
    gene, (low, high) = table.gene, table.grey_zone
    return {
        "Intended use": (
            f"To estimate how severe {gene.disease_name} is likely to be, given that a missense "
            f"variant of {gene.symbol} causes it. It is for haematologists, genetic counsellors "
            "and laboratories, in research and teaching. It is no test of pathogenicity, does not "
            f"predict inhibitors, and does not replace a {gene.protein_name} level."
        ),
        "Data": data,
        "Outcome": outcome,
        "Predictors": predictors,
        "Missing data": missing,
        "Model": (
            "A Gaussian process estimates each variant's grade (mild 0, moderate 1, severe 2), "
            "and an ordered probit, fitted to the variants with one report as most like a new "
            "one, turns that into three probabilities. Classes were not "
            "rebalanced. The interval is a 95% credible interval for the variant's probability "
            "of severe disease. Explanations are exact SHAP values over "
            f"{len(table.contributions)} groups of inputs."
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
            f"on; {further_tests}. Kernel weights, calibration and the grey zone "
            "are fitted inside each training fold. No independent centre has validated it."
        ),
        "Fairness": (
            "The sources record no ancestry, age or sex, so performance in such groups is "
            "unknown. Reports come mostly from places with genetic testing, and severe disease "
            "is more likely than mild to be diagnosed and reported."
        ),
        "Limitations": limitations,
        "Availability": (
            "The code and the whole score table come with Prognostica. `prognostica fetch` "
            "downloads the sources and `prognostica build` recomputes every figure."
        ),
    }
