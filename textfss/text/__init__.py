"""Passes 1 and 2: text to term counts, and the Tf*IDF symbol table."""
