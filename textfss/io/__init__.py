"""Read and write data: `files` moves bytes, `sheets` types cells, and `formats` uses both."""
