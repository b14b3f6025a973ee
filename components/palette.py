"""Colours that read on light and dark backgrounds and under colour blindness."""

PRIMARY = "#1B7F8C"
EVENT = "#D5651F"
GRAVE = "#A8508F"
NEUTRAL = "#8A96A0"
RAISES = EVENT
LOWERS = "#2F7FC1"
SERIES = (PRIMARY, EVENT, "#7A68C4", "#C79A10", "#4BA3DD", "#C9639F", "#5E9C4B", NEUTRAL)
SEVERITY_SCALE = ("#2166AC", "#67A9CF", "#E8E4D8", "#EF8A62", "#B2182B")


def translucent(colour: str, opacity: float) -> str:
    """A `#RRGGBB` colour with this opacity."""
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"
