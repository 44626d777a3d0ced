"""Selects instances, so that a dataset has fewer rows."""
