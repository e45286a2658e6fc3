"""One module for each experiment: a model in, tables out."""
