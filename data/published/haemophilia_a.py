"""Published figures on inhibitors and discrepant assays in haemophilia A. Names are HGVS."""

from prognostica.data.published.figures import Count, Ratio

# Blood 2012;119:2922, doi:10.1182/blood-2011-09-379453. Severe disease, 5,383 patients.
GOUW = "Gouw et al. 2012"
ODDS_AGAINST_INTRON_22_INVERSION = {
    "large deletion": Ratio(3.6, 2.3, 5.7),
    "nonsense": Ratio(1.4, 1.1, 1.8),
    "intron 1 inversion": Ratio(0.9, 0.6, 1.5),
    "splice site": Ratio(1.0, 0.6, 1.5),
    "small deletion or insertion": Ratio(0.5, 0.4, 0.6),
    "missense": Ratio(0.3, 0.2, 0.4),
}

# doi:10.1007/3-540-28546-6_5. Severe disease. The 44 is derived from the published 21.46%.
OLDENBURG = "Oldenburg et al., 35th Hemophilia Symposium"
INTRON_22_INVERSION = Count(44, 205)
MULTI_DOMAIN_DELETION = Count(3, 3)
ADENINE_RUN = Count(0, 16)

# Blood 2013;122:1954. Kaplan-Meier risks with 95% intervals, in 1,112 patients with 2 to 40 IU/dL.
INSIGHT = "INSIGHT, Eckhardt et al. 2013"
BY_EXPOSURE_DAYS = {50: (0.067, 0.045, 0.089), 100: (0.133, 0.096, 0.170)}

# The abstract names 18 of the paper's 19 variants. The risk of each is not in hand.
INSIGHT_ABSTRACT = "INSIGHT meeting abstract"
HIGH_RISK_TOGETHER = Count(50, 274)
HIGH_RISK = (
    "p.Leu431Phe", "p.Arg550Cys", "p.Arg612Cys", "p.Pro1780Gln", "p.Phe1794Val", "p.Arg1800Gly",
    "p.Pro1873Leu", "p.Arg2016Trp", "p.Asp2093Gly", "p.Phe2120Cys", "p.Tyr2124Cys", "p.Arg2169His",
    "p.Arg2178Cys", "p.Glu2247Asp", "p.Trp2248Cys", "p.Val2251Ala", "p.His2328Asp", "p.Ter2352Cys",
)  # fmt: skip

# Far from complete, so a variant's absence means nothing.
ONE_STAGE_HIGHER = {
    "Rudzki et al. 1996, PMID 8759905": (
        "p.Ala303Glu", "p.Ser308Leu", "p.Arg550His", "p.Arg717Trp", "p.Arg717Leu", "p.Leu1951Phe",
    ),
    "Haemophilia 2008;14:1049": ("p.Leu1997Phe", "p.Ser1810Pro"),
    "PMID 32791533": (
        "p.Tyr25Cys", "p.Phe698Leu", "p.Met699Leu", "p.Ile1698Thr", "p.Ala2070Val",
    ),
}  # fmt: skip
