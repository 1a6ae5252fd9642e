"""Calibration practice: true-or-false comparisons of real facts."""
