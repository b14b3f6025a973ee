"""Death in systemic sclerosis in cohorts other than the paper's registry.

POKEERBUX: Pokeerbux et al., Arthritis Res Ther 2019;21:86, doi:10.1186/s13075-019-1867-1, Table 3.
TYNDALL: Tyndall et al., Ann Rheum Dis 2010;69:1809, doi:10.1136/ard.2009.114264, Table 3.
IOANNIDIS: Ioannidis et al., Am J Med 2005;118:2, PMID 15639201.
BRYAN: Bryan et al., Arthritis Rheum 1999;42:2660, PMID 10616015.
FRANSEN: Fransen et al., Ann Rheum Dis 2011;70:1788.
RUBIO_RIVAS: Semin Arthritis Rheum 2014;44:208, doi:10.1016/j.semarthrit.2014.05.010.
"""

from typing import NamedTuple

from prognostica.data.published.figures import Ratio, Study

POKEERBUX = Study("Pokeerbux 2019", 625)
TYNDALL = Study("Tyndall 2010", 5860)
IOANNIDIS = Study("Ioannidis 2005", 1645)
BRYAN = Study("Bryan 1999", 280)
FRANSEN = Study("Fransen 2011", 1049)
RUBIO_RIVAS = Study("Rubio-Rivas 2014", 13_529)


class PooledRatio(NamedTuple):
    """A hazard ratio from a meta-analysis."""

    ratio: Ratio
    cohorts: int
    heterogeneity: float
    """I squared: the share of the variance between the cohorts' ratios that is not chance."""


# From POKEERBUX's meta-analysis, which pools one factor at a time.
UNADJUSTED = {
    "age at onset, per year": PooledRatio(Ratio(1.05, 1.04, 1.07), 6, 0.686),
    "male": PooledRatio(Ratio(1.87, 1.61, 2.18), 21, 0.509),
    "diffuse subset": PooledRatio(Ratio(1.90, 1.62, 2.23), 23, 0.583),
    "interstitial lung disease": PooledRatio(Ratio(2.34, 1.78, 3.08), 14, 0.695),
    "pulmonary hypertension, by catheter": PooledRatio(Ratio(5.27, 2.98, 9.31), 5, 0.637),
    "pulmonary hypertension, by echo or catheter": PooledRatio(Ratio(3.44, 2.59, 4.58), 13, 0.615),
    "cardiac involvement": PooledRatio(Ratio(4.35, 2.28, 8.29), 7, 0.899),
    "renal crisis": PooledRatio(Ratio(3.89, 2.38, 6.36), 10, 0.756),
}
# Each study's ratios are adjusted for each other. TYNDALL's for pulmonary hypertension is not in
# hand, and IOANNIDIS's are also adjusted for age and sex.
ADJUSTED = {
    TYNDALL: {
        "age at Raynaud's onset, per 10 years": Ratio(1.295, 1.158, 1.448),
        "skin score, per 10 points": Ratio(1.198, 1.025, 1.402),
        "dyspnoea of class III or IV": Ratio(1.608, 1.111, 2.328),
        "vital capacity under 80%": Ratio(1.644, 1.108, 2.438),
        "proteinuria": Ratio(3.343, 2.114, 5.286),
    },
    IOANNIDIS: {
        "pulmonary involvement": Ratio(1.6, 1.3, 2.2),
        "cardiac involvement": Ratio(2.8, 2.1, 3.8),
        "renal involvement": Ratio(1.9, 1.4, 2.5),
    },
}
# POKEERBUX's own French cohort counts from diagnosis. RUBIO_RIVAS's 43 studies count from the
# first symptom other than Raynaud's phenomenon, as the paper does.
DEAD_AT_FIVE_YEARS = {BRYAN: 76 / 280, FRANSEN: 119 / 1049, POKEERBUX: 0.141, RUBIO_RIVAS: 0.159}
