"""Score each feature with a number, where more is better."""
