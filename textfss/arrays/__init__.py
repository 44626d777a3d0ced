"""This package holds sparse rows and strings in bulk, without a Python object for each cell."""
