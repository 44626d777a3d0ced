"""Builds the interactive selector: one HTML file that judges any selection by itself."""
