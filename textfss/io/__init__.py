"""Reading and writing: `files` moves bytes, `sheets` types cells, and `formats` uses both."""
