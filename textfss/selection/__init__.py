"""Feature selection: scores for single features, criteria for subsets, and searches."""
