"""Inhibitors, assays and inversions in haemophilia A."""

from prognostica.data.published import haemophilia_a as published
from prognostica.models.variants.clinical import Clinical, InhibitorRisk


def _converted(kind: str, carrying: str) -> tuple[InhibitorRisk]:
    odds, anchor = published.ODDS_AGAINST_INTRON_22_INVERSION[kind], published.INTRON_22_INVERSION
    source = f"the odds ratio of {published.GOUW}, anchored on Oldenburg et al."
    return (InhibitorRisk.converted(odds, anchor, f"in severe disease with {carrying}", source),)


def _counted(count: published.Count, carrying: str) -> tuple[InhibitorRisk]:
    population = f"in severe disease with {carrying}"
    return (InhibitorRisk.counted(count, population, published.OLDENBURG),)


def clinical() -> Clinical:
    """F8's facts."""
    small = _converted("small deletion or insertion", "a small deletion or insertion")
    by_days = tuple(
        InhibitorRisk(*risk, f"by {days} exposure days in non-severe disease", published.INSIGHT, 1)
        for days, risk in published.BY_EXPOSURE_DAYS.items()
    )
    high_risk = InhibitorRisk.counted(
        published.HIGH_RISK_TOGETHER,
        f"in non-severe disease with any of INSIGHT's {len(published.HIGH_RISK)} high-risk "
        "variants, of which this is one",
        f"{published.INSIGHT_ABSTRACT}, pooled and not by exposure days",
    )
    severe = (
        "This recurrent inversion causes severe haemophilia A. "
        "No count of its patients by severity is in hand, so no share is given"
    )
    return Clinical(
        if_severe={
            "intron 22 inversion": _counted(
                published.INTRON_22_INVERSION, "the intron 22 inversion"
            ),
            "intron 1 inversion": _converted("intron 1 inversion", "the intron 1 inversion"),
            "large deletion": _converted("large deletion", "a large deletion"),
            "multi-domain deletion": _counted(
                published.MULTI_DOMAIN_DELETION, "a deletion of several domains"
            ),
            "nonsense": _converted("nonsense", "a nonsense variant"),
            "splice site": _converted("splice site", "a splice site variant"),
            "frameshift": small,
            "in-frame deletion or insertion": small,
            "adenine run": _counted(published.ADENINE_RUN, "such a change in an adenine run"),
            "missense": _converted("missense", "a missense variant"),
        },
        if_not_severe={"missense": by_days},
        by_variant=dict.fromkeys(published.HIGH_RISK, (high_risk,)),
        known_severe={"intron 22 inversion": severe, "intron 1 inversion": severe},
        discrepant={
            name: f"one-stage higher, {source}"
            for source, names in published.ONE_STAGE_HIGHER.items()
            for name in names
        },
        consensus_file="vkgl_2024_F8.tsv",
        links={"EAHAD": "https://f8-db.eahad.org/"},
    )
