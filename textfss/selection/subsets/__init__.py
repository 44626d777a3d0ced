"""Judge subsets of features as a whole by criteria, and propose subsets by searches."""
