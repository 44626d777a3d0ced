"""Provide our own linear classifier: its solver, its inputs, and the model that can be saved."""
