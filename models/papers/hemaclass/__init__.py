"""Hema-Class (Lopes et al. 2021), rebuilt on the paper's own data."""
