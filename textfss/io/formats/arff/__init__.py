"""Reads and writes Weka's ARFF."""
