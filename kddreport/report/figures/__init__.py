"""The figures: each is laid out on a `Canvas` from plain data and ready-made labels."""
