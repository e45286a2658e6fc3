"""What a person asks of a model: a list, why this, why not that, and what a dial does."""
