"""These formats hold only numbers, so files beside them hold the names and labels."""
