"""Presents results as terminal tables, plots, a web page and folders of files."""
