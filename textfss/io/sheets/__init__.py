"""Turn cells into typed columns. All guessing of headers, roles and types is here."""
