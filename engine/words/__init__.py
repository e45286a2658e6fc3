"""What everyday words mean: a written vocabulary, and an optional sentence model."""
