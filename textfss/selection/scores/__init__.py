"""Scores, each of which gives every feature a number of its own."""
