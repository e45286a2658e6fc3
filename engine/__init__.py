"""Builds, caches and steers the recommender."""
