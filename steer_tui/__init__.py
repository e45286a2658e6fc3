"""The terminal side of steer-tui: commands, explorer, report renderers and recordings."""
