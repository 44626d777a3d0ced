"""Instance selection: fewer rows."""
