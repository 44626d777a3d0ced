"""This package serves the whole process with errors, notices, threads, locks and spools."""
