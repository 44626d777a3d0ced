"""Criteria that judge a subset of features as a whole, and searches that propose subsets."""
