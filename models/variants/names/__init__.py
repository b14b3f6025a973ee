"""Reading a variant as laboratories write it. What is ambiguous is never guessed."""

from prognostica.models.variants.names.reading import read_columns, read_variant
from prognostica.models.variants.names.variant import Choice, Effect, Reading, Variant

__all__ = ["Choice", "Effect", "Reading", "Variant", "read_columns", "read_variant"]
