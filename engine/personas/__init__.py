"""Whose taste is steered: built-in, saved and imported personas."""
