"""Provide what the methods that use labels stand on: problems, folds, counts and classifiers."""
