"""The `cluster` extra: the text passes on Dask, and files at URLs. Imported only when asked for."""
