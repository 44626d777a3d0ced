"""This package defines what every command passes on: a dataset, its recipe, and a report."""
