"""Explains what sets a class apart, by scored ranges, nomograms and rules."""
