"""Runs the experiments that tell which method to use, and how many features to keep."""
