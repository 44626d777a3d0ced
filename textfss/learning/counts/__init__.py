"""Count feature values by class, and cut numbers into ranges so that they can be counted."""
