"""What a person asks of a built model: a list, why, why not. The explorer and the CLI share it."""
