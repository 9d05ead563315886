"""A counter's files: ramps, tags, indices and edge tables."""
