"""The explorer without its screen: one immutable state, and named commands that change it."""
