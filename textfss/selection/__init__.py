"""Select features, by scores for single features or by searches among subsets."""
