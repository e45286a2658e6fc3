"""Demo scripts: recorded, replayed and rendered."""
