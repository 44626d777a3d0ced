"""Services for the whole process: errors, notices, threads, locks and temporary files."""
