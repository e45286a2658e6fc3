"""The explorer without its screen: one immutable state, and typed commands that change it."""
