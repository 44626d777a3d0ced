"""This package turns text into term counts (pass 1), and keeps the best by Tf*IDF (pass 2)."""
