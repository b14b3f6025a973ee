"""Every method of the four papers, and two lessons that they teach."""

from prognostica.components.frame import heading
from prognostica.components.methods.navigation import choose_section

heading("Methods", "Each paper's methods, rebuilt, with the published result beside ours.")
choose_section(
    {
        "Overview": "overview",
        "Hema-Class": "hemaclass",
        "Joint damage": "joint_damage",
        "Systemic sclerosis": "ssc",
        "COVID-19 in IBD": "ibd_covid",
        "Two lessons": "lessons",
    }
)
