"""How the model is tested. The build and the performance page both read these."""

FOLDS = 10
REPEATS = 3
FAMILY_FOLDS = 5
FAMILIES = (
    "neighbours",
    "language_model",
    "alignment",
    "structure",
    "network",
    "chemistry",
    "exon_edge",
)
LATER_FROM = 2016
IMPAIRED_BELOW = 50
"""Activity in an alanine scan, as a percentage of wild type."""
