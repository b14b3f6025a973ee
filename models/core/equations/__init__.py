"""Models that are an equation: its parser, its risks, and the file in which one is typed."""
