"""Explanations: ranges, nomograms and rules."""
