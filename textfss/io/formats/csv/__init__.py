"""Read and write CSV and TSV."""
