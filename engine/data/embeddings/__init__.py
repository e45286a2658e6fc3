"""Reads factors that were trained elsewhere, and lines their ids up with a data set's."""
