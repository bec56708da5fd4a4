"""The release."""

VERSION = "0.3.0"

SAME_NUMERICS = frozenset({VERSION})
"""The releases whose numbers this one gives, and whose reports `check` may therefore recompute."""
