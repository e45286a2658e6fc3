"""Actions that ask something first. Each ends in commands, so what it did can be recorded."""
