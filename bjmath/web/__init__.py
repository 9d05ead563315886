"""The local server: a JSON API, and a page in `static/` that draws what `views.py` gives it."""
