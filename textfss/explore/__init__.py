"""Builds the interactive selector, one HTML file that shows figures worked out in Python."""
