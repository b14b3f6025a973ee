"""The figures that Lopes et al. (2021) report."""

CITATION = (
    "Lopes, Rios, Nogueira and Mello, npj Systems Biology and Applications 2021, "
    "doi:10.1038/s41540-021-00183-9. Its cases were curated from the EAHAD database."
)

REPORTS = 6051
VARIANTS = 443
POSITIONS = 364
BY_SEVERITY = {"mild": 202, "moderate": 77, "severe": 164}
BY_POSITION = {"mild": 171, "moderate": 70, "severe": 123}
COMPLETE = {"severe": 152, "other": 263}
SEVERE_AFTER_ADASYN = 296

NODES = 1336
EDGES = 4074
MOST_CONNECTED = (34, 44)
LEAST_CONNECTED = (21, 74)
# Not stated: the only degrees that give groups of those sizes in the paper's network.
MOST_CONTACTS = 11
FEWEST_CONTACTS = 2
IN_SEVERE = {
    "area": "Lower",
    "excluded_area": "Lower",
    "conservation": "Lower",
    "degree": "Higher",
    "constraint": "Lower",
}
PROPERTIES = 544
COMPONENTS = 19
VARIANCE_KEPT = 0.99
RESOLUTION = 3.7

ACCURACY = (0.66, 0.87)
ALANINE_MUTANTS = {"A2": 205, "C2": 139}

GREY_ZONE = (0.39, 0.63)
GREY_ZONE_VARIANTS = 530
GREY_ZONE_UNKNOWN = 161
GREY_ZONE_ACCURACY = 0.62
GREY_ZONE_CLASS_ACCURACY = 0.60
CHAMP_VARIANTS = 1000

SUBSTITUTIONS = 25_000
UNREPORTED = 17_500
HIGH_SCORING = 4000
HOT_SPOTS = (68, 117, 186, 339, 1854, 1942)
