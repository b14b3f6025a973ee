"""Our model beside Hema-Class and ESM-2, on the same variants."""

from collections.abc import Mapping
from typing import Any

from prognostica.models.core.condition import Panel
from prognostica.models.metrics.intervals import Estimate
from prognostica.models.variants.performance.rivals import ESM, paired_table
from prognostica.models.variants.severity import design

_RIVALS = {"hemaclass": "Hema-Class, its published scores"} | ESM


def comparison(found: Mapping[str, Any]) -> Panel:
    """On the labelled variants that Hema-Class scored but did not train on."""
    table = paired_table(found, _RIVALS | {"prevalence": "Always the average"})
    ours, theirs, average = (f"{score:.3f}" for score in found["brier"])
    table.insert(2, "Brier score", [ours, theirs, "–", average])
    correct = found["hemaclass_correct"]
    return Panel(
        "Against Hema-Class and ESM-2",
        f"The {found['count']:,} real CHAMP variants that Hema-Class scored and did not train on; "
        "ours are out of fold. ESM-2 is a protein language model, and gives a ranking but no "
        "probability. A lower Brier score is better. Outside its grey zone, Hema-Class is right "
        f"for {correct:.0%} of these variants.",
        table,
    )


def forward_test(found: Mapping[str, Any]) -> Panel:
    """The model of the 2020 list on the variants that the next list added."""
    added, shared = found["all"], found["rivals"]
    return Panel(
        "A forward test",
        f"The model as it stood on CHAMP 2020 ({found['trained_on']:,} variants), frozen, on the "
        f"{added['count']} real variants, severe or not, that CHAMP 2022 added to them: AUC "
        f"{Estimate(*added['auc']).text('.3f')}, Brier score {added['brier']:.3f}, calibration "
        f"slope {added['slope']:.2f}. It expected {added['mean_risk']:.0%} to be severe, and "
        f"{added['severe'] / added['count']:.0%} were. They played no part in any choice, but "
        f"they are few. The table is for the {shared['count']} that Hema-Class scored too. "
        "Today's model is fitted in the same way, and has since learned from them.",
        paired_table(shared, _RIVALS),
    )


def alanine_scans(found: Mapping[str, Any]) -> Panel:
    """On laboratory mutants, which played no part in fitting the model."""
    return Panel(
        "Alanine scans",
        f"{found['count']} real laboratory mutants of the A2 and C2 domains: does the score "
        f"pick out those with under {design.IMPAIRED_BELOW}% of normal activity? Training "
        "variants, and "
        "residues that are already alanine, are left out. The scans played no part in fitting the "
        "model. Ours learned to tell severe from milder disease, not harmful from harmless, so a "
        "low score does not mean normal activity. Data: Plantier et al. 2012 and "
        "Pellequer et al. 2011.",
        paired_table(found, _RIVALS),
    )
