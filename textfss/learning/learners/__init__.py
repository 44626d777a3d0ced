"""Classifiers, which the wrapper and `evaluate` use to judge a choice of features."""
