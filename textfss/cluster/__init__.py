"""This package runs the text passes on Dask. It needs the `cluster` extra, and loads on demand."""
