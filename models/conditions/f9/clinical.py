"""Inhibitors and the Leyden form in haemophilia B."""

from prognostica.data.published.figures import Count
from prognostica.data.store import read_json
from prognostica.models.variants.clinical import Clinical, InhibitorRisk, Risks
from prognostica.models.variants.names import Effect

_FEWEST = 10
LEYDEN = (
    "Some promoter variants cause haemophilia B Leyden, which eases with age, "
    "so the severity in childhood may not be that in adult life"
)


def _counted(severity: str) -> Risks:
    return {
        name: (
            InhibitorRisk.counted(
                Count(affected, known),
                f"in {severity} disease with a {name} variant",
                f"our count of EAHAD's cases, without {total - known:,} whose status is not given",
            )._replace(decimals=1),
        )
        for name, (affected, known, total) in read_json("f9-inhibitors", "inhibitors.json")[
            severity
        ].items()
        if known >= _FEWEST
    }


def clinical() -> Clinical:
    """F9's facts."""
    return Clinical(
        if_severe=_counted("severe"),
        if_not_severe=_counted("non-severe"),
        class_cautions={Effect.UPSTREAM: LEYDEN},
        consensus_file="vkgl_2024_F9.tsv",
        links={"EAHAD": "https://f9-db.eahad.org/"},
    )
