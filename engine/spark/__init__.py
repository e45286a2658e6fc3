"""Reads ratings and trains ALS on Spark. Only the JVM works: executors need no Python."""
