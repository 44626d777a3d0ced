"""Provide the classifiers with which the wrapper and `evaluate` judge a choice of features."""
