"""An invented export that meets every cleaning rule."""

from prognostica.data.tables import Table

_HEADERS = (
    "Protein change",
    "FVIII:C% (presumed 1-st)",
    "FVIII:C% (2-st/Chr)",
    "Severity",
    "Inhibitors",
)
# The measurements belong to no one. The last name does not fit the reference sequence.
_ROWS = (
    ("p.Ala20Trp", "<1", "", "Severe", "No"),
    ("p.Thr21Trp", "10-24", "", "Mild", "No"),
    ("p.Arg22Phe", ">5", "", "Mild", "No"),
    ("p.Arg23Phe", "3", "2", "Moderate", "Yes"),
    ("p.Tyr24Met", "<10", "", "Mild", "No"),
    ("p.Tyr25Met", "0 to 2", "", "Severe", "No"),
    ("p.Leu26Asp", "<2", "", "", "No"),
    ("p.Gly27Lys", "low", "", "Mild", "No"),
    ("p.Ala28Trp", "120", "", "", "No"),
    ("p.Val29Trp", "", "", "Severe", "No"),
    ("p.Glu30Trp", "8", "", "Mild", ""),
    ("p.Leu31Asp", "30", "4", "Mild", "No"),
    ("p.Ser32Met", "5", "", "Mild/Moderate", "No"),
    ("p.Leu5Asp", "<1", "", "Severe", "No"),
    ("p.Asp34Ter", "<1", "", "Severe", "Yes"),
    ("p.Cys35Trp", "12", "", "Mild", "No"),
)


def example_export() -> Table:
    """The invented reports, with the activity headers of the EAHAD database."""
    return Table.from_rows([dict(zip(_HEADERS, row, strict=True)) for row in _ROWS])
