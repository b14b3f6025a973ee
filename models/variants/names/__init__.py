"""Reading a variant as laboratories write it. What is ambiguous is never guessed."""

from prognostica.models.variants.names.reading import read_columns, read_variant
from prognostica.models.variants.names.structural import Kind, Structural
from prognostica.models.variants.names.variant import Choice, Effect, Reading, Variant, Zygosity

__all__ = [
    "Choice",
    "Effect",
    "Kind",
    "Reading",
    "Structural",
    "Variant",
    "Zygosity",
    "read_columns",
    "read_variant",
]
