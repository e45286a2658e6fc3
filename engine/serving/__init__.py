"""For a system of one's own: its candidates, its index, and lists for all of its users."""
