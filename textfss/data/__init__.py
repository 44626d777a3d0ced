"""The three things that every command passes on: a dataset, its recipe, and a report."""
