"""Metrics, intervals and cross-validation, written once. The metrics need NumPy alone.

Throughout, `outcome` holds 0 or 1, a risk at or above the threshold is a positive result, and
NaN stands for a figure that the data cannot give.
"""
