"""Runs the text passes on Dask. It needs the `cluster` extra, and is imported only on demand."""
