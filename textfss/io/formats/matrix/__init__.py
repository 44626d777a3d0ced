"""Formats that hold only numbers, and the files beside them that hold names and labels."""
