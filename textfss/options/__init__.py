"""What a user may choose, and one parser for each value.

The command line builds its help from this package, so nothing here imports numpy.
"""
