"""Reads CSV, TSV, JSON Lines and Parquet files, as people save them, into arrays."""
