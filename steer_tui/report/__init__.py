"""Renders an experiment report as terminal text, Markdown, JSON and HTML."""
