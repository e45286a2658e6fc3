"""Thin Typer commands over the engine."""
