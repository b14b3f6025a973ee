"""The papers' own methods, rebuilt for study. No calculator loads this package."""
