"""This package declares what a user may choose, with one parser for each value.

The command line builds its help from this package, so nothing here imports numpy.
"""
