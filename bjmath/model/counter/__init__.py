"""A card counter's terms: the ramp, the seat, the options of a report, and SCORE."""
