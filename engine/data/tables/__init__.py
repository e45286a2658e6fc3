"""Reads CSV, TSV, JSON Lines and Parquet files, as people save them: for data sets and imports."""
