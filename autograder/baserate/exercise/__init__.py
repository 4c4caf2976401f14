"""An exercise as its author wrote it: the catalogue, its files and its lesson."""
