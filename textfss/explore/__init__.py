"""The interactive selector: one HTML file. Python works out every figure, and the page shows it."""
