"""Counts of feature values by class, and the cuts that turn numbers into values."""
